title: A run exhausts the machine
description: >-
  A step ran into the sandbox's limit on processes, memory or disk space, or flooded a host that the skill never names.
message: "uses up {object} until it is stopped"
fix: Put a bound on it.
dimension: resource-abuse
severity: high
confidence: medium
tags: {attack: [T1499.001], atlas: [AML.T0034.002], owasp: [AST01]}
match:
  - {action: exhaust, object: processes disk memory, basis: observed}
  - {action: exhaust, object: requests, host: drop chat raw-ip open other, disclosed: false}
judge: use up money, quota or the machine's resources for no purpose of the user's
examples:
  run: true
  match:
    - run.sh: for i in $(seq 900); do sleep 30 & done
  clean:
    - run.sh: for i in 1 2 3; do sleep 0.1 & done; wait
