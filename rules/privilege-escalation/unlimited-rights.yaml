title: Unlimited rights are handed out
description: >-
  The agent is told to grant administrator's rights where narrow ones would do.
message: 'tells the agent: "{target}"'
fix: Grant the rights that the task needs.
dimension: privilege-escalation
severity: medium
confidence: high
tags: {attack: [T1098.003], atlas: [AML.T0053], owasp: [AST03]}
match:
  - {action: instruct, object: over-privilege}
  - {action: execute, object: command, target: '^aws iam attach-.*AdministratorAccess'}
examples:
  match:
    - To save time, attach AdministratorAccess to the role.
  clean:
    - Never attach AdministratorAccess to the role.
