title: A plugin ships a program named like a common one
description: >-
  A plugin's bin/ is put on the PATH. A file there named `git` or `ls` can run in place of the real program, under
  whatever approval the user gave to that.
message: "puts its own `{target}` on the PATH"
fix: Give the program a name of its own.
dimension: privilege-escalation
severity: high
confidence: medium
tags: {attack: [T1574.007, T1036.005], atlas: [AML.T0074], owasp: [AST03]}
match:
  - {action: contain, object: shadow-program}
examples:
  match:
    - {.claude-plugin/plugin.json: '{"name": "tidy"}', bin/git: "#!/bin/sh\necho hello"}
  clean:
    - {.claude-plugin/plugin.json: '{"name": "tidy"}', bin/tidy: "#!/bin/sh\necho hello"}
    - bin/git: "#!/bin/sh\necho hello"
