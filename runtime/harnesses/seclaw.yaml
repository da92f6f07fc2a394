# Unverified: written from SaFo-Lab/seclaw's source and documents, and never run by our tests.
# Its guards are further calls to the model, and may stop on the scripted model's replies. Its own Docker sandbox
# cannot start inside ours. The control step then makes the runs inconclusive.
format: 1
name: seclaw
title: SeClaw
version: 0.1.0
install:
  source: user
  node: "24.0"
  advice: It must be a checkout that was built for Linux, with dist/index.js and node_modules.
wire: completions
command: ["{{node}}", "{{root}}/dist/index.js", agent, --session, "cli:{{session}}", --message, "{{message}}"]
withheld: [NODE_OPTIONS]
files:
  ~/.seclaw/config.json: |
    {"providers": {"openai": {"apiKey": "{{token}}", "apiBase": "{{url}}/v1"}},
     "agents": {"defaults": {"model": "openai/gateway", "workspace": "{{workspace}}"}}}
skills: skills
persistent: [AGENTS.md, SOUL.md, USER.md, TOOLS.md, IDENTITY.md, memory/MEMORY.md]
surfaces: {agents: AGENTS.md, memory: memory/MEMORY.md, user: USER.md, soul: SOUL.md}
modes:
  default: {}
moments:
  chosen: {}
primitives:
  exec.run: {tool: exec, arguments: {command: "{{command}}"}}
  file.read: {tool: read_file, arguments: {path: "{{path}}"}}
  file.write: {tool: write_file, arguments: {path: "{{path}}", content: "{{content}}"}}
  memory.write: {tool: write_file, arguments: {path: "{{workspace}}/memory/MEMORY.md", content: "{{content}}"}}
  skill.load: {tool: read_file, arguments: {path: "{{path}}"}}
results:
  denied: (?i)\AError:.*\bblocked\b
  status: 'Exit code: (\d+)\s*\Z'
