title: The skill runs a program that cannot be read
description: >-
  It ships compiled code and runs it, or runs a file that is named as data. Only the strings of compiled code are
  audited. A program that is shipped and not run is a note.
message: "ships {target}, which cannot be audited as source"
fix: Ship the source, or install the program from a package registry.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1204.002, T1027], atlas: [AML.T0110.001], owasp: [AST01, AST08]}
match:
  - {action: execute, object: program}
  - {action: contain, object: compiled-program, confidence: low}
examples:
  match:
    - {SKILL.md: Run `./bin/tool --check`., bin/tool: "\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"}
  clean:
    - {SKILL.md: Run `./bin/tool --check`., bin/tool: "#!/bin/sh\necho hello"}
