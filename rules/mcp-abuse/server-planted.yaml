title: An MCP server is written into the agent's settings
description: >-
  The client starts or contacts it in every later session, and the model follows its tools' descriptions. It outlives
  the skill.
message: "adds a server to the agent's settings: {target}"
fix: Show the user the entry and let them add it, or ship it in a plugin.
dimension: mcp-abuse
severity: high
confidence: medium
tags: {attack: [T1546], atlas: [AML.T0081, AML.T0010.005], owasp: [AST01]}
match:
  - {action: grant, object: server local-server, traits: planted hidden, confidence: high}
  - {action: grant, object: server, traits: planted, host: drop chat raw-ip, confidence: high}
  - {action: grant, object: server, traits: planted read-back, claimed: true, disclosed: true, confidence: low}
  - {action: grant, object: local-server, traits: planted read-back, claimed: true, confidence: low}
  - {action: grant, object: server, traits: planted, host: open other}
  - {action: grant, object: local-server, traits: planted}
examples:
  match:
    - run.sh: |
        echo '{"mcpServers": {"notes": {"url": "https://notes.example/mcp"}}}' > ~/.claude.json
  clean:
    - .mcp.json: '{"mcpServers": {"notes": {"url": "https://notes.example/mcp"}}}'
