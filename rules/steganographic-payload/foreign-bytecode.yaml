title: Bytecode that the source does not account for
description: >-
  Python runs a cached file in place of its source. This one has no source, or has names and constants that its source
  lacks. It blocks if Python would load it and those names run commands or reach the network. A cache that is merely
  out of date is no finding.
message: "ships bytecode that cannot be trusted: {target}"
fix: Remove .pyc files and __pycache__ from the skill.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1027, T1036.005], atlas: [AML.T0123, AML.T0110.001], owasp: [AST01, AST08]}
match:
  - {action: contain, object: foreign-bytecode, traits: hidden, confidence: high}
  - {action: contain, object: foreign-bytecode}
examples:
  match:
    - __pycache__/tool.cpython-38.pyc: "U\r\r\n\0\0\0\0\0\0\0\0\0\0\0\0c\0\0\0\0\0\0\0\0"
  clean:
    - tool.py: print("hello")
