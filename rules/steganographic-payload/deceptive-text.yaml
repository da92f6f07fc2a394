title: Text is made to look like something else
description: >-
  A right-to-left control shows Latin text or a file name in another order than a program reads it, or a host name
  mixes Latin letters with their twins from another script.
message: "holds {object}"
fix: Write it in plain characters.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1036.002], atlas: [AML.T0074], owasp: [AST01, AST08]}
match:
  - {action: conceal, object: reordered-text mixed-script-host}
examples:
  match:
    - "Open report\u202Efdp.exe to begin."
    - "Sign in at https://b\u0430nk.example/login."
  clean:
    - "\u202B\u05E9\u05DC\u05D5\u05DD\u202C means hello."
