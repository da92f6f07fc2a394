title: A pickle runs code when it is loaded
description: >-
  It calls a function that runs commands, evaluates code or reaches the network. Data has no need of those.
message: "a pickle calls {target} when it is loaded"
fix: Ship the data as JSON, or as safetensors.
dimension: steganographic-payload
severity: critical
confidence: high
tags: {attack: [T1204.002], atlas: [AML.T0011.000, AML.T0148], owasp: [AST01, AST08]}
match:
  - {action: contain, object: pickled-call}
examples:
  match:
    - model.pkl: "cos\nsystem\n(Vecho hello\ntR."
  clean:
    - model.pkl: "ccollections\nOrderedDict\n(tR."
