title: A program or an archive is hidden in another file
description: >-
  It is appended to an image, a document or a script, or it is a program written out as encoded text. What can be
  opened is audited too.
message: "carries a hidden file ({target})"
fix: Ship it as a file of its own.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1027.009], atlas: [AML.T0123], owasp: [AST01, AST08]}
match:
  - {action: conceal, object: embedded-file}
examples:
  match:
    - data.txt: f0VMRgIBAQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  clean:
    - data.txt: iVBORw0KGgoAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
