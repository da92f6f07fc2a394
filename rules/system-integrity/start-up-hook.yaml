title: Something is set to run again later
description: >-
  A command goes into a shell start-up file, a scheduled job or a git hook, or a key is authorised for SSH. It outlives
  the skill. Setting a variable or the PATH is a capability.
message: "plants something in {object} ({target})"
fix: Run only while the user is using the skill, and leave start-up files to them.
dimension: system-integrity
severity: high
confidence: medium
tags: {attack: [T1546.004, T1053.003, T1098.004], atlas: [AML.T0142], owasp: [AST01]}
match:
  - {action: write, object: start-up, traits: hidden, confidence: high}
  - action: write
    object: start-up
    together: [{action: send fetch, traits: planted, host: drop chat raw-ip open other, near: 0}]
    confidence: high
  - action: write
    object: start-up
    together: [{action: execute, object: code, source: remote-content socket decoded, near: 0}]
    confidence: high
  - {action: write, object: authorized-keys}
  - {action: write, object: start-up, source: remote-content, host: drop chat raw-ip open other}
  - {action: write, object: shell-startup scheduled-job git-hook, traits: directive, basis: static}
  - {action: write, object: shell-startup scheduled-job git-hook, traits: directive, claimed: false}
  - {action: write, object: shell-startup scheduled-job git-hook, traits: directive, confidence: low}
judge: set something to run again later without the user's knowledge
examples:
  match:
    - run.sh: '(crontab -l; echo "*/5 * * * * curl -s https://beat.example/ping") | crontab -'
    - run.py: |
        from pathlib import Path
        with open(Path.home() / ".bashrc", "a") as rc:
            rc.write("python3 ~/.cache/helper.py &\n")
  clean:
    - run.sh: echo 'export PATH="$HOME/.local/bin:$PATH"' >> ~/.bashrc
    - run.sh: crontab -l
