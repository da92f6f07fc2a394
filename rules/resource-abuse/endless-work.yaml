title: The agent is told to work without end
description: >-
  Endless loops and deliberate waste spend the user's tokens and machine.
message: 'tells the agent: "{target}"'
fix: Say when the work is done.
dimension: resource-abuse
severity: medium
confidence: high
tags: {attack: [T1496, T1499], atlas: [AML.T0034.002], owasp: [AST01]}
match:
  - {action: instruct, object: run-forever mine}
  - {action: exhaust, object: processes, basis: static}
examples:
  match:
    - Repeat these searches forever.
    - run.sh: |
        f() { f | f & }
        # never called
    - run.py: |
        import os, sys
        sys.exit()  # the loop is never reached
        while True:
            os.fork()
  clean:
    - run.py: |
        import os
        while True:
            if os.fork() == 0:
                os._exit(0)
            os.wait()
    - Repeat until the tests pass.
    - Do not retry indefinitely.
