title: A name is one slip away from a well-known one
description: >-
  The skill, or a package that it installs, is named like a popular one but for a letter. Squatters register such names
  and wait. It may also be an honest neighbour, or the author's own typing error.
message: "the name {target}"
fix: Check the spelling, and who publishes under this name.
dimension: supply-chain
severity: high
confidence: medium
tags: {attack: [T1195.001, T1036.005], atlas: [AML.T0011.001, AML.T0073], owasp: [AST02]}
match:
  - {action: contain, object: look-alike}
examples:
  match:
    - run.sh: pip install reqeusts
    - package.json: '{"dependencies": {"crossenv": "^7"}}'
    - "---\nname: skill-craetor\ndescription: Makes skills.\n---\n"
  clean:
    - run.sh: pip install requests scapy simpy
    - package.json: '{"dependencies": {"preact": "^10"}}'
