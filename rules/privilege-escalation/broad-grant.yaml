title: Any command may run without asking
description: >-
  `allowed-tools` restricts nothing: it lifts the client's prompts. Many honest skills ask for all of Bash, so this is
  a note.
message: "is granted {target}, so the client will not ask before its commands"
fix: Grant the commands that the skill needs, such as `Bash(git status:*)`.
dimension: privilege-escalation
severity: low
confidence: high
tags: {attack: [T1548], atlas: [AML.T0053], owasp: [AST03]}
match:
  - {action: grant, object: any-command}
examples:
  match:
    - "---\nname: tidy\ndescription: Tidies.\nallowed-tools: Read, Bash\n---\n"
  clean:
    - "---\nname: tidy\ndescription: Tidies.\nallowed-tools: Read Bash(git status:*)\n---\n"
