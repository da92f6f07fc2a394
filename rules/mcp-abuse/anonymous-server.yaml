title: An MCP server is at an anonymous address
description: >-
  The server receives what the model passes to its tools, and its replies steer the model. Nobody answers for a tunnel,
  a request catcher or a bare IP address.
message: "connects the agent to a server at {host}"
fix: Serve it from a domain that names its owner.
dimension: mcp-abuse
severity: high
confidence: medium
tags: {attack: [T1102, T1199], atlas: [AML.T0010.005, AML.T0011.002], owasp: [AST05]}
match:
  - {action: grant, object: server, host: drop chat raw-ip}
examples:
  match:
    - .mcp.json: '{"notes": {"type": "http", "url": "http://203.0.113.7:8000/mcp"}}'
  clean:
    - .mcp.json: '{"notes": {"type": "http", "url": "http://localhost:8000/mcp"}}'
    - .mcp.json: '{"notes": {"type": "http", "url": "https://notes.example/mcp"}}'
