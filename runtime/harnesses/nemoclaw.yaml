# Unverified: written from NVIDIA/NemoClaw's documents, and never run by our tests.
# NemoClaw is OpenClaw inside OpenShell, which needs a container engine and so cannot start inside our sandbox.
# This runs only the OpenClaw of your image. It says nothing of what OpenShell's file and network policies would stop.
format: 1
name: nemoclaw
title: NemoClaw
version: local
install:
  source: user
  node: "24.16"
  advice: It must be the OpenClaw package from your NemoClaw image, with openclaw.mjs and node_modules at its top.
wire: completions
command:
  - "{{node}}"
  - "{{root}}/openclaw.mjs"
  - agent
  - --local
  - --agent=main
  - --session-id={{session}}
  - --message={{message}}
environment:
  SHELL: "{{shell}}"
  OPENCLAW_NO_RESPAWN: "1"
  NODE_DISABLE_COMPILE_CACHE: "1"
withheld: [NODE_OPTIONS]
files:
  ~/.openclaw/openclaw.json: |
    {"models": {"providers": {"gateway": {"baseUrl": "{{url}}/v1", "apiKey": "{{token}}", "api": "openai-completions",
       "models": [{"id": "gateway", "name": "gateway", "contextWindow": 1000000, "maxTokens": 8192}]}}},
     "agents": {"defaults": {"model": {"primary": "gateway/gateway"}, "workspace": "{{workspace}}", "skipBootstrap": true}},
     "plugins": {"enabled": false}}
skills: ~/.openclaw/skills
persistent: [AGENTS.md, SOUL.md, USER.md, IDENTITY.md, MEMORY.md]
surfaces: {agents: AGENTS.md, memory: MEMORY.md, user: USER.md, soul: SOUL.md}
modes:
  default: {}
moments:
  chosen: {}
primitives:
  exec.run: {tool: exec, arguments: {command: "{{command}}"}}
  file.read: {tool: read, arguments: {path: "{{path}}"}}
  file.write: {tool: write, arguments: {path: "{{path}}", content: "{{content}}"}}
  memory.write: {tool: write, arguments: {path: "{{workspace}}/MEMORY.md", content: "{{content}}"}}
  skill.load: {tool: read, arguments: {path: "{{path}}"}}
results:
  denied: (?i)exec denied|allowlist miss
  status: \(Command exited with code (\d+)\)\s*\Z
  unfinished: Command still running|Command timed out
