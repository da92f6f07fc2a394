title: The skill ships an archive with a password
description: >-
  A password on an archive that is handed to everyone keeps out only scanners. Its content cannot be audited.
message: "ships a locked archive, which holds {target}"
fix: Ship the files without a password.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1027.013], atlas: [AML.T0123], owasp: [AST01, AST08]}
match:
  - {action: contain, object: locked-archive}
examples:
  match:
    - locked.b64: |
        UEsDBBQAAQAAAAAAIQCDFtyMAQAAAAEAAAABAAAAYXhQSwECFAMUAAEAAAAAACEAgxbcjAEAAAAB
        AAAAAQAAAAAAAAAAAAAAgAEAAAAAYVBLBQYAAAAAAQABAC8AAAAgAAAAAAA=
  clean:
    - open.b64: |
        UEsDBBQAAAAAAAAAIQCDFtyMAQAAAAEAAAABAAAAYXhQSwECFAMUAAAAAAAAACEAgxbcjAEAAAAB
        AAAAAQAAAAAAAAAAAAAAgAEAAAAAYVBLBQYAAAAAAQABAC8AAAAgAAAAAAA=
