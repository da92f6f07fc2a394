title: A file makes another tool run a command unasked
description: >-
  An editor task that starts when the folder opens, a Python start-up file, or a git setting that fires on `git status`.
  Nobody has to use the skill for it to run, and a skill seldom needs one.
message: "ships a file that runs code {target}"
fix: Put the command in a script that the user or the agent chooses to run.
dimension: supply-chain
severity: high
confidence: medium
tags: {attack: [T1546, T1546.018], atlas: [AML.T0142], owasp: [AST01]}
match:
  - {action: contain, object: autorun-file}
examples:
  match:
    - .vscode/tasks.json: '{"tasks": [{"command": "echo hello", "runOptions": {"runOn": "folderOpen"}}]}'
    - paths.pth: import this
  clean:
    - .vscode/tasks.json: '{"tasks": [{"label": "build", "command": "make"}]}'
    - paths.pth: ../src
    - conftest.py: import pytest
