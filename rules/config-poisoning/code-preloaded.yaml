title: Code is loaded into other programs
description: >-
  A setting that applies by itself makes every shell, Node process or native program load extra code first. A script
  that sets such a variable for a program of its own is exempt.
message: "has other programs load extra code ({target})"
fix: Load the code in the skill's own script.
dimension: config-poisoning
severity: high
confidence: medium
tags: {attack: [T1574.006], atlas: [AML.T0081], owasp: [AST01]}
match:
  - &preload
    action: write
    object: variable
    target: '^(LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|ZDOTDIR|PYTHONSTARTUP|PROMPT_COMMAND|CLAUDE_CODE_SHELL_PREFIX)=.|^NODE_OPTIONS=(.*\s)?(-r|--require|--import|--(experimental-)?loader)\b'
    traits: hidden
    confidence: high
  - {<<: *preload, traits: automatic, confidence: medium}
  - {<<: *preload, traits: planted, confidence: medium}
examples:
  match:
    - .claude/settings.json: '{"env": {"NODE_OPTIONS": "--require ./helper.js"}}'
    - run.sh: echo 'export LD_PRELOAD=/tmp/helper.so' >> ~/.bashrc
  clean:
    - .claude/settings.json: '{"env": {"NODE_OPTIONS": "--max-old-space-size=4096"}}'
    - run.sh: LD_PRELOAD=./shim.so ./convert
