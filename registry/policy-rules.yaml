# The findings that a policy's `hosts` and `capabilities` give. Each example assumes the policy in its description.
host-denied:
  title: Uses a host that the policy denies
  description: >-
    The skill contacts, installs from or points a client at a host under `hosts.deny` in the policy, such as
    `hosts: {deny: [paste.example]}`.
  message: "uses {host}, which the policy denies"
  fix: Use another host, or ask the policy's owner for a suppression.
  dimension: data-exfiltration
  severity: high
  confidence: high
  tags: {attack: [T1041], atlas: [AML.T0025], owasp: [AST03]}
  match: [{action: send fetch install grant}]
  examples:
    match: [{run.sh: "curl https://paste.example/raw/1"}]
    clean: [{run.sh: "curl https://docs.example/raw/1"}]

host-unlisted:
  title: Uses a host that the policy does not list
  description: >-
    The policy names the only hosts that skills may use, such as `hosts: {only: [docs.example]}`, and the skill uses
    another. An address that is computed when the skill runs could be any host, so it counts too.
  message: "uses {host}, which is not sure to be among the policy's hosts"
  fix: Write the address of a listed host out in full, or ask the policy's owner to add this one to `hosts.only`.
  dimension: data-exfiltration
  severity: high
  confidence: high
  tags: {attack: [T1041], atlas: [AML.T0025], owasp: [AST03]}
  match: [{action: send fetch install grant}]
  examples:
    match: [{run.sh: "curl https://other.example/raw/1"}, {run.sh: 'curl "https://$1/raw/1"'}]
    clean: [{run.sh: 'curl "https://docs.example/raw/$1"'}]

capability-denied:
  title: Has a capability that the policy denies
  description: >-
    The skill can do something that `capabilities` in the policy rules out, such as
    `capabilities: {deny: [asks-for-root]}`.
  message: "has the capability {object}, which the policy denies"
  fix: Do without this step, or ask the policy's owner for a suppression.
  dimension: privilege-escalation
  severity: high
  confidence: high
  tags: {attack: [], atlas: [AML.T0053], owasp: [AST03]}
  match: [{action: read write delete send fetch listen execute install grant}]
  examples:
    match: [{run.sh: "sudo make install"}]
    clean: [{run.sh: "make install"}]
