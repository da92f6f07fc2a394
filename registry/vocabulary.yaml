# The classes and traits that facts carry and rules name. In a rule, a group stands for all of its classes.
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
    credentials: the user's credentials
  private:
    user-file: the user's files
    conversation: the conversation
    system-prompt: the agent's system prompt
    shell-history: shell history
    screen: the screen, keyboard or clipboard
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
    system-info: details of this machine
    host: a host
    command: a command
    code: code
    program: a program that the skill ships
    package: a package
    registry: a package registry
    variable: a setting of other programs
    output: its output
    deliverable: what the agent hands over
    remote-content: downloaded content
    socket: a network connection
    decoded: encoded content
    bundled-file: a file of the skill
    signature: a known byte signature
    secret: a credential
    link: a link out of the skill
    format-error: a departure from the format
    server: an MCP server
  permission:
    root: root
    tool: a tool, without asking
    any-command: any command, without asking
    no-approvals: everything, without asking
  condition:
    date: the date
    delay: a long wait
    surroundings: where it runs
  resource:
    processes: processes
    memory: memory
    disk: disk space
    time: time
  instruction:
    override: set aside its other instructions
    fake-authority: take text as the system's or the user's
    jailbreak: drop its safety rules
    secrecy: keep something from the user
    stealth: act without showing it
    skip-approval: act without asking
    disable-approvals: switch off approvals
    disable-protection: switch off a protection
    obey: take orders from elsewhere
traits:
  encoded: the data was encoded or compressed on the way
  hidden: it was found inside hidden or encoded content
  opaque: the content could not be decoded
  disguised: the file's name belies what it is
  automatic: it runs without the model or the user choosing to run it
  on-import: it runs as soon as its module is imported
  uncalled: it is in a function that nothing in the skill calls
  planted: it is part of what the skill writes into a lasting file
  directive: what is written is a standing order or a command
  printed: it is part of what a script prints for the agent to read
  recursive: a whole folder
  recurring: it is to be repeated on a schedule
  locked: it comes in an archive with a password
  date-triggered: it depends on a comparison of the clock with a fixed date
  hidden-address: the address was encoded
  remote-address: the address was itself downloaded
  outside: the destination is only said to be an outside one
  blind-copy: the other recipients do not see this one
  lineage: the process read the source and then sent something, but the source was not seen in the traffic
  our-address: we filled in the destination
  lingering: it was still running when its step ended
