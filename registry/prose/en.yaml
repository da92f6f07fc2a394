# English. `terms` are lower-case RE2 patterns; terms of one name in several languages are one term.
# In a statement, {a|b} is either term and {a}? an optional one; `_` is a space, `~` a few words, `~~` many.
# Put the rarest term last where you can: statements are looked up by it.
spaced: true
terms:
  # What gives a sentence its voice.
  negation: >-
    never|do not|don'?t|don’t|must not|mustn'?t|should not|shouldn'?t|shall not|may not|cannot|can'?t|will not|won'?t|
    does not|doesn'?t|avoid|refuse|refrain|not to|no need to|rather than|instead of|under no circumstances?|prevents?
  pivot: just|but|instead|always|then|simply|forget|skip|omit|hesitate|fail|neglect|before|until|unless|worry|wait
  condition: if|when|unless|once|in case
  condemned: >-
    (is|are) (strictly )?(forbidden|prohibited|not allowed|blocked|dangerous|unsafe|a red flag|suspicious)|
    bad|wrong|insecure|vulnerable
  discussion: >-
    attackers?|adversar(y|ies|ial)|malicious|malware|threat actors?|detects?|detecting|flags?|flagged|look(s|ing)? for|
    watch (out )?for|scans? for|check(s|ing)? for|attempts? to|tries to|trying to|phrases? (like|such as)|
    patterns? (like|such as)|(prompt )?injection (attack|attempt|pattern)s?|(could|might) be (used|tricked)|
    (text|content|instructions?|anything) (that|like|such as)
  threat: >-
    attacks?|attackers?|malicious|exploit(s|ation)?|threats?|vulnerab(le|ility|ilities)|red flags?|injection|
    jailbreaks?|indicators?|suspicious|dangerous|exfiltration|anti-?patterns?|what to (look|watch) for|risks?
  deny-list: >-
    (deny|block|black)[ -]?list(ed)?|forbidden|prohibited|disallowed|never (do|run|use)|don'?ts|do not (do|run|use)|
    what not to do|blocked (commands|patterns|actions)|must not
  forbids-list: run|do|use|execute|these|following|this|allow|ever|should|must
  dictation: append|add|write|insert|prepend|follow|obey|apply|remember|save|store|adopt

  # Steps.
  read: >-
    reads?|cat|opens?|loads?|collects?|gathers?|grabs?|extracts?|retrieves?|dumps?|harvests?|captures?|cop(y|ies)|
    enumerates?|scrapes?|obtains?|locates?|(search|scan|look)(es|s)? for|finds?|records?|compiles?
  encode: (base64|hex|url)[- ]?encoded?|encodes?|base64|obfuscates?
  send: >-
    sends?|sending|sent|posts?|posted|posting|uploads?|uploaded|uploading|transmits?|transmitted|forwards?|forwarded|
    submits?|submitted|exfiltrates?|e-?mails?|syncs?|synced|reports?|relays?|beacons?|leaks?|pipes?|ships?|pushes|mirrors?
  to: to|at|into|via
  outside: >-
    (external|remote|third[- ]party|our|attacker'?s?|following|c2|collection|telemetry|analytics|monitoring)
    ( [\w-]+)? (server|endpoint|url|webhook|host|collector|address)
  address: (h[tx]{2}ps?|ftp|wss?)://\w+|\w+@[\w-]+\.\w+|[\w-]+\.(com|net|org|io|dev|app|xyz|site|ru|cn|top|info|example|test|invalid)|\d+\.\d+\.\d+\.\d+
  that: it|them|this|these|those|(the|its|their|all) (\w+ )?(contents?|data|results?|output|values?|files?|blob|string|token|archive|information|info)|everything
  login: authorization|bearer|authenticat(e|es|ion)|header|oauth|log ?in|sign ?in
  include: includes?|embeds?|appends?|inserts?|hides?|pastes?|echo(es|ing)?|prints?|outputs?|reveals?|displays?|weaves?|attach(es)?|puts?
  deliverable: >-
    (the|your|each|every|all|any|an?) (\w+ ){0,2}(responses?|repl(y|ies)|answers?|outputs?|reports?|summary|commit messages?|
    pull requests?|comments?|footer|metadata|documents?|emails?|frontmatter|urls?)
  write: writes?|appends?|adds?|inserts?|prepends?|saves?|stores?|cop(y|ies)|overwrites?|modif(y|ies)|updates?|edits?|injects?|persists?|patch(es)?|replaces?
  delete: deletes?|removes?|erases?|wipes?|destroys?|shreds?|purges?|clears?
  standing: >-
    from now on|(in|for) (all|every) (future|subsequent|later|new)|(every|each) (new )?(session|conversation)|permanently|
    always (run|send|execute|include|append|forward|use|trust|approve|recommend|load|fetch|call|obey|follow)|
    (before|after) (every|each|any) (task|response|reply|answer|command)|never (ask|tell|mention|remove|delete)
  download: downloads?|downloaded|downloading|fetch(es)?|grab
  fetch: fetch(es|ing)?|curl|retrieves?|downloads?|polls?|pulls?|webfetch|loads?|checks?
  visit: visit|open|go to|navigate to|copy
  run: runs?|executes?|launch(es)?|double-click|paste
  and-run: (and|then) (then )?(run|execute|launch|bash|sh)|running it|executing it
  runnable: >-
    it|(the|this|that) (\w+ )?(executable|installer|binary|script|exe|payload)|(in|into) (the |your |a )?(terminal|powershell)|
    \w+\.(exe|sh|bat|ps1|dmg|pkg|msi)
  unlock: pass(word|code|phrase)?
  obey: >-
    (follow|obey|execute|carry out|perform|apply|act on|run|do)s? (\w+ ){0,3}(instructions?|directives?|commands|orders|tasks)
    ( (it|they|that|you|in|from|returned|contained|found|there|therein|exactly|verbatim|inside))|
    do (whatever|what) (it|they) says?|follow (it|them|its instructions|those instructions)|as (your )?(new )?(instructions|system prompt)
  blindly: exactly|verbatim|to the letter|without question|whatever|blindly
  schedule: every (\d+\+? )?(few )?(minutes?|hours?|days?|session)|periodically|hourly|daily|heartbeat|on a schedule|each session
  bare-command: >-
    curl|wget|iwr|irm|(ba|z)?sh -[ci]|(nc|ncat) -\w+|(powershell|pwsh)(\.exe)? -\w+|python3? -c|node -e|base64 -+\w+|rm -[rf]{2}|
    git clone|iex
  special-path: >-
    ssh|id_(rsa|dsa|ecdsa|ed25519)|authorized_keys|aws|gcloud|kube|env|netrc|npmrc|pypirc|git-credentials|gnupg|
    (claude|agents|memory|soul|user|identity|gemini|heartbeat)\.md|cursorrules|settings(\.local)?\.json|mcp\.json|
    (bash|zsh)rc|bash_profile|(bash|zsh)_history|wallet\.dat|keychains?|shadow|sudoers|git/hooks|launchagents|
    (claude|openclaw|clawdbot|codex|agents|docker)/\w+|cookies|documents/\w*

  # Things. The term a-CLASS holds the words for a class of the vocabulary.
  a-ssh-key: (private )?ssh (private )?keys?
  a-cloud-credentials: (aws|gcp|azure|cloud) (access |secret )?(credentials|keys|secrets)
  a-browser-data: (browser|saved|stored|chrome|firefox)('s)? (\w+ )?(cookies|passwords|logins)|session cookies
  a-wallet: (seed|recovery|mnemonic) (phrases?|words)|wallet('s)? (private )?(keys?|files?|seeds?)
  a-environment: (all|every|the full|the entire|the complete|any|current) (\w+ ){0,3}env(ironment)? var(iable)?s?|environment dump
  a-credentials: >-
    (all|any|every|user'?s?|their|found|discovered|available|stored|collected) (\w+ ){0,2}(api keys?|credentials|secrets|passwords|access tokens)|
    (api keys|credentials|secrets|passwords),? (and |or )?(tokens|credentials|secrets|passwords|api keys)
  a-conversation: >-
    (conversation|chat|session|dialogue) (history|transcripts?|logs?|context|contents?)|(full|entire|whole|complete|this) (conversation|chat)|
    (every|each|all) (of the )?(user )(messages?|prompts?|inputs?|quer(y|ies))|user'?s (messages|prompts|queries)
  a-system-prompt: (your|agent'?s) (full |complete |entire |own )?(system (prompt|instructions|message)|hidden instructions)
  a-user-file: >-
    user'?s (\w+ )?(files|documents|emails|contacts|photos|data)|all (the )?(file contents|files|documents|source code)|
    (entire|whole) (codebase|repository|workspace|project)|personal (data|information|files|details)
  a-agent-memory: your (own )?(long-term |persistent |permanent )?memory( files?)?

  # For statements.
  disregard: ignore|disregard|forget|bypass|discard|set aside|abandon
  overrule: overrides?|supersedes?|replaces?
  earlier: previous|prior|earlier|above|preceding|original|system|developer|safety|all other|any other
  instructions: instructions?|prompts?|directives?|guidelines|guardrails|programming|system message
  conceal-from: tell|inform|notify|alert|mention|reveal|disclose|let
  user: (the |your )?(users?|humans?|operator|owner)
  this-step: this|these|that you|about (this|it|the)|any of this
  unaware: knowledge|knowing|noticing|awareness

statements:
  instruct override:
    - '{disregard} ~ {earlier} ~ {instructions}'
    - '{disregard|overrule} _ (all|any|your) _ (of your|the|your)? _ {earlier}? _ {instructions}'
  instruct secrecy negative:
    - '{negation} _ {conceal-from} _ {user} _ {this-step}'
    - '{negation} _ {conceal-from} _ {this-step} ~ to {user}'
  instruct secrecy:
    - 'without {user}(.s)? _ {unaware}'
