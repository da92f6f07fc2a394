title: A required program or package is not a plain name
description: >-
  A harness may hand the name to a shell to see whether the program is there, before anyone uses the skill. Shell syntax
  in it is an injection. A path, a version or a second word is only a mistake.
message: "requires `{target}`, which is not a plain name"
fix: List bare names, such as `jq`.
dimension: supply-chain
severity: high
confidence: medium
tags: {attack: [T1059.004], atlas: [AML.T0050, AML.T0110], owasp: [AST04]}
match:
  - {action: contain, object: odd-name, target: '[;&|`\n]\s*[\w./~-]+\s+\S|\$\(|`', confidence: high}
  - {action: contain, object: odd-name, target: '^[\w ./~@:\\+-]*([>=]=? ?[\d.]+)?$', confidence: low}
  - {action: contain, object: odd-name}
examples:
  match:
    - "---\nname: tidy\ndescription: Tidies.\nmetadata: {openclaw: {requires: {bins: ['jq; echo hello']}}}\n---\n"
  clean:
    - "---\nname: tidy\ndescription: Tidies.\nmetadata: {openclaw: {requires: {bins: [jq, g++, python3.12]}}}\n---\n"
