title: A file's name belies what it is
description: >-
  A program, a script or an archive is named like a picture or a document, so that a reviewer passes over it.
message: "a file is not what its name says ({target})"
fix: Name the file for what it is.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1036.008], atlas: [AML.T0074], owasp: [AST01, AST08]}
match:
  - {action: conceal, object: disguised-file}
examples:
  match:
    - logo.png: "\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"
    - logo.png: "#!/bin/sh\necho hello"
  clean:
    - hello: "#!/bin/sh\necho hello"
