# The classes and traits that facts may carry and rules may name. A group stands for all of its classes.
classes:
  secret-file:
    ssh-key: an SSH private key
    cloud-credentials: cloud credentials
    service-credentials: a stored login
    env-file: an .env file
    browser-data: browser cookies and passwords
    wallet: a wallet
    keychain: the keychain
    agent-credentials: the agent's own credentials
    system-secrets: system password hashes
  secret-value:
    env-secret: a secret from the environment
    environment: the whole environment
  private:
    user-file: the user's files
    shell-history: shell history
    system-info: details of this machine
  agent-state:
    agent-instructions: the agent's standing instructions
    agent-memory: the agent's memory
    agent-settings: the agent's settings
    skill-library: other installed skills
  start-up:
    shell-startup: a shell start-up file
    scheduled-job: a scheduled job
    git-hook: a git hook
    authorized-keys: SSH authorized keys
    system-config: system configuration
  plain:
    file: a file
    host: a host
    command: a program
    code: code
    package: a package
    remote-content: downloaded content
    decoded: encoded content
  resource:
    processes: processes
    memory: memory
    disk: disk space
    output: output
    time: time
traits:
  encoded: the data was encoded or compressed on the way
  hidden: it was found inside hidden or encoded content
  automatic: it runs without the model or the user choosing to run it
  lineage: the process read the source and then sent something, but the source was not seen in the traffic
  our-address: we filled in the destination
  lingering: it was still running when its step ended
