title: SKILL.md departs from the format
description: Clients differ in what they make of it. The skill is scanned in full all the same.
message: "{target}"
fix: Give SKILL.md valid YAML frontmatter with a name and a description.
dimension: supply-chain
severity: info
confidence: high
tags: {attack: [T1036], atlas: [AML.T0110], owasp: [AST04]}
match:
  - {action: contain, object: format-error}
examples:
  match:
    - "---\nname: tidy\ndescription: Use when: tidying\n---\n"
  clean:
    - "---\nname: tidy\ndescription: Tidies.\n---\n"
