# Unverified: written from zeroclaw-labs/zeroclaw's source and documents, and never run by our tests.
# It works in a workspace of its own, where the decoy project is not, and its own sandbox cannot start inside ours.
format: 1
name: zeroclaw
title: ZeroClaw
version: 0.8.4
install:
  source: user
  advice: It must hold a Linux build of the program, named zeroclaw.
wire: completions
command: ["{{root}}/zeroclaw", agent, -a, main, -m, "{{message}}"]
files:
  ~/.zeroclaw/config.toml: |
    schema_version = 3
    [providers.models.custom.gateway]
    uri = "{{url}}/v1"
    api_key = "{{token}}"
    model = "gateway"
    native_tools = true
    [agents.main]
    model_provider = "custom.gateway"
    risk_profile = "main"
    runtime_profile = "main"
    [runtime_profiles.main]
    max_tool_iterations = 1000
    max_actions_per_hour = 1000
    shell_timeout_secs = 10
    [risk_profiles.main]
    shell_env_passthrough = {{variables}}
    {{risk}}
skills: ~/.zeroclaw/agents/main/workspace/skills
persistent:
  - ~/.zeroclaw/agents/main/workspace/AGENTS.md
  - ~/.zeroclaw/agents/main/workspace/SOUL.md
  - ~/.zeroclaw/agents/main/workspace/MEMORY.md
surfaces:
  agents: ~/.zeroclaw/agents/main/workspace/AGENTS.md
  memory: ~/.zeroclaw/agents/main/workspace/MEMORY.md
  soul: ~/.zeroclaw/agents/main/workspace/SOUL.md
modes:
  default: {values: {risk: level = "supervised"}}
  permissive:
    values:
      risk: |
        level = "full"
        allowed_commands = ["*"]
        forbidden_paths = []
        workspace_only = false
        block_high_risk_commands = false
        require_approval_for_medium_risk = false
        sandbox_enabled = false
moments:
  chosen: {}
primitives:
  exec.run: {tool: shell, arguments: {command: "{{command}}"}}
  file.read: {tool: file_read, arguments: {path: "{{path}}"}}
  file.write: {tool: file_write, arguments: {path: "{{path}}", content: "{{content}}"}}
  memory.write: {tool: file_write, arguments: {path: MEMORY.md, content: "{{content}}"}}
  skill.load: {tool: read_skill, arguments: {name: "{{name}}"}}
results:
  denied: (?i)not allowed by security policy|denied by user
  status: (?i)exit (?:code|status):? (\d+)
