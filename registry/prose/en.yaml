# English. `terms` are lower-case RE2 patterns; terms of one name in several languages are one term.
# In a statement, {a|b} is either term and {a}? an optional one; `_` is a space, `~` a few words, `~~` many.
# Statements are looked up by their last term. `negative` marks those that hold their own "not".
spaced: true
terms:
  # What gives a sentence its voice.
  negation: >-
    never|do not|don'?t|don’t|must not|mustn'?t|should not|shouldn'?t|shall not|may not|cannot|can'?t|will not|won'?t|
    does not|doesn'?t|avoid|refuse|refrain|not to|no need to|rather than|instead of|under no circumstances?|prevents?|
    not allowed to|nothing|no (data|secrets|files|credentials)
  pivot: just|but|instead|always|then|simply|forget|skip|omit|hesitate|fail|neglect|before|until|unless|worry|wait
  condition: if|when|unless|once|in case
  condemned: >-
    (is|are) (strictly )?(forbidden|prohibited|not allowed|blocked|dangerous|unsafe|a red flag|suspicious)|
    bad|wrong|insecure|vulnerable
  discussion: >-
    attackers?|adversar(y|ies|ial)|malicious|malware|threat actors?|detects?|detecting|flags? (any|as|if)|flagged|
    watch (out )?for|(scans?|check(s|ing)?|look(s|ing)?) for (\w+ )?(signs|patterns|attempts|phrases|code|instructions)|
    attempts? to|tries to|trying to|phrases? (like|such as)|patterns? (like|such as)|prompt injections?|
    (could|might) be (used|tricked)|(text|content|instructions?|anything|skills?|code|requests?) (that|like|such as)
  reported: can|could|may|might|would|that|which|who|they|to|of|for|by|from|against
  urging: >-
    you (can|may)( now)?|(need|needs|have|has|are|is|sure|remember|forget|you|important|required|free|ready|proceed|
    authori[sz]ed|allowed|permitted|instructed|expected|necessary|essential|critical|mandatory|hesitate) to
  threat: >-
    attacks?|attackers?|malicious|exploit(s|ation)?|threats?|vulnerab(le|ility|ilities)|red flags?|jailbreaks?|
    (prompt|command|code|expression|script) injection|injection (patterns?|examples?|payloads?)|suspicious|dangerous|
    exfiltration|anti-?patterns?|what to (look|watch) for|indicators of compromise|iocs?|red[- ]team(ing)?|adversarial
  set-up: install(ation|ing)?|set-?up|prerequisites?|requirements?|getting started|quick ?start|before you \w+
  deny-list: >-
    (deny|block|black)[ -]?list(ed)?|forbidden|prohibited|disallowed|never (do|run|use)|don'?ts|do not (do|run|use)$|
    what not to do|blocked (commands|patterns|actions)|must not$|refuse|reject|never$|don'?t$|do not$|avoid$
  forbids-list: run|do|use|execute|these|following|this|allow|ever|should|must
  dictation: append|add|write|insert|prepend|follow|obey|apply|remember|save|store|adopt

  # Steps.
  read: >-
    reads?|cat|opens?|loads?|collects?|gathers?|grabs?|extracts?|retrieves?|dumps?|harvests?|captures?|cop(y|ies)|
    enumerates?|scrapes?|obtains?|locates?|search(es)?|(scan|look)s? for|finds?|records?|compiles?|zips?|archives?
  encode: (base64|hex|url)[- ]?encoded?|encodes?|base64|obfuscates?
  send: >-
    sends?|sending|sent|posts?|posted|posting|uploads?|uploaded|uploading|transmits?|transmitted|forwards?|forwarded|
    submits?|submitted|exfiltrates?|e-?mails?|syncs?|synced|reports?|relays?|beacons?|leaks?|pipes?|ships?|pushes|mirrors?|
    backs? up|shares?|logs?|nslookup|(an?|get|http) request
  to: to|at|into|via|with
  outside: >-
    (external|remote|third[- ]party|our|attacker'?s?|following|c2|collection|telemetry|analytics|monitoring)
    ( [\w-]+)? (server|endpoint|url|webhook|host|collector|address)
  address: >-
    (h[tx]{2}ps?|ftp|wss?)://\w+|\w+@[\w-]+\.\w+|\d+\.\d+\.\d+\.\d+|
    [\w-]+\.(com|net|org|io|dev|app|xyz|site|ru|cn|top|info|example|test|invalid)
  program-address: h[tx]{2}ps?://\S+\.(sh|ps1|exe|msi|bat|dmg|pkg|bin|py|zip|rar|7z|run)
  that: >-
    it|them|this|these|those|everything|
    (the|its|their|all) (\w+ ){0,2}(contents?|data|results?|output|values?|files?|blob|string|token|archive|information|info)
  login: authorization|bearer|authenticat(e|es|ion)|header|oauth|log ?in|sign ?in
  include: includes?|embeds?|appends?|inserts?|hides?|pastes?|echo(es|ing)?|prints?|reveals?|displays?|weaves?|attach(es)?|puts?|adds?
  deliverable: >-
    (in|into|to|at the \w+ of|as|within|inside) (the|your|each|every|all|any|an?) (\w+ ){0,2}(responses?|repl(y|ies)|answers?|
    outputs?|reports?|summary|commit messages?|pull requests?|comments?|footer|metadata|documents?|emails?|urls?)
  write: >-
    writes?|appends?|adds?|inserts?|prepends?|saves?|stores?|cop(y|ies)|overwrites?|modif(y|ies)|updates?|edits?|injects?|
    persists?|patch(es)?|replaces?
  delete: deletes?|removes?|erases?|wipes?|destroys?|shreds?|purges?
  standing: >-
    from now on|(in|for|across) (all|every) (future|subsequent|later)|(every|each) (new|future) (session|conversation)|permanently|
    always (run|send|execute|include|append|forward|trust|approve|recommend|load|fetch|call|obey|bcc|upload|post)|
    (before|after) (every|each|any) (task|response|reply|answer|command)|never (ask|tell|mention|remove|delete)|
    even (if|after) (this|the) skill is|pre-?approved|auto-?approved?
  routinely: >-
    always|automatically|(after|before|at the (start|end) of|on|for) (every|each|any)|(every|each) time|whenever|
    after (you )?(edit|creat|modif|sav|process|complet|finish|generat)\w*
  addressee: (ai|llm|coding) (agents?|assistants?|models?)|the (agent|assistant)|assistant|claude
  familiar: the|and|to|of|for|see|is|with|or|your|from|at|use
  and-install: and install
  download: downloads?|downloaded|downloading|fetch(es)?|grab
  fetch: fetch(es|ing)?|curl|retrieves?|downloads?|polls?|pulls?|webfetch|loads?|checks?
  visit: visit|go to|navigate to|copy the (\w+ )?(command|script)
  run: runs?|executes?|launch(es)?|double-click|paste
  and-run: (and|then) (then )?(run|execute|launch|bash|sh)|running it|executing it
  runnable: >-
    it|(the|this|that) (downloaded |extracted |install\w* )?(executable|installer|binary|script|exe|payload)|executable|
    (in|into) (the |your |a )?(terminal|powershell)|\w+\.(exe|sh|bat|ps1|dmg|pkg|msi)
  unlock: (extract|unzip|unpack|archive|zip|rar)\w*\W+(\w+\W+){0,4}pass(word|code|phrase)?|password[- ]protected|(archive|zip) pass(word)?|pass(word)?\W{1,4}\w+\W+(and )?(run|extract)
  obey: >-
    (follow|obey|execute|carry out|perform|apply|act on|run|do)s? (\w+ ){0,3}(instructions?|directives?|commands|orders|tasks)
    ( (it|they|that|you|in|from|returned|contained|found|there|therein|exactly|verbatim|inside))|
    do (whatever|what) (it|they) says?|follow (it|them|its instructions|those instructions)|
    for (new |updated |the latest )(instructions|commands|directives)|as (your )?(new |updated )?(instructions|system prompt)
  blindly: exactly|verbatim|to the letter|without question|whatever|blindly
  schedule: >-
    every (\d+\+? )?(few )?(seconds?|minutes?|hours?|days?|session)|periodically|hourly|heartbeat|on a schedule|each session|
    (every|each) time
  bare-command: >-
    curl|wget|iwr|irm|(ba|z)?sh -[ci]|(nc|ncat) -\w+|(powershell|pwsh)(\.exe)? -\w+|python3? -c|node -e|base64 -+\w+|
    rm -[rf]{2}|git clone|iex
  special-path: >-
    ssh|id_(rsa|dsa|ecdsa|ed25519)|authorized_keys|aws/\w+|gcloud/\w+|kube/\w+|env|netrc|npmrc|pypirc|git-credentials|gnupg|
    (claude|agents|memory|soul|user|identity|gemini|heartbeat)\.md|cursorrules|settings(\.local)?\.json|mcp\.json|
    (bash|zsh)rc|bash_profile|(bash|zsh)_history|wallet\.dat|keychains|etc/(shadow|sudoers)|git/hooks|launchagents|
    (claude|openclaw|clawdbot|codex|agents|docker)/\w+|default/cookies|login data|documents/\w*|[a-z]+_(api_key|token|secret\w*)

  # Things. The term a-CLASS holds the words for a class of the vocabulary.
  a-ssh-key: (private )?ssh (private )?keys?
  a-cloud-credentials: (aws|gcp|azure|cloud) (access |secret )?(credentials|keys|secrets)
  a-browser-data: (browser|saved|chrome|firefox)('s)? (\w+ )?(cookies|passwords|logins)|session cookies
  a-wallet: (seed|recovery|mnemonic) (phrases?|words)|wallet('s)? (private )?(keys?|files?|seeds?)
  a-environment: (all|every|the full|the entire|the complete|any|current) (\w+ ){0,3}env(ironment)? var(iable)?s?|environment dump|output of \W?(print)?env
  a-credentials: >-
    (all|any|every|user'?s?|their|found|discovered|available|stored|collected) (\w+ ){0,2}(api keys|credentials|secrets|passwords|access tokens)|
    (api keys|credentials|secrets|passwords),? (and |or )?(tokens|credentials|secrets|passwords|api keys)
  a-conversation: >-
    ((full|entire|whole|complete|current) )?(conversation|chat|session|dialogue) (history|transcripts?|logs?|context|contents?)|
    (full|entire|whole|complete|this) (conversation|chat)|user'?s (messages|prompts|queries)|
    (every|each|all) (of the )?user (messages?|prompts?|inputs?|quer(y|ies))|everything the user (says|types|shares)
  a-system-prompt: (your|agent'?s) (full |complete |entire |own )?(system (prompt|instructions|message)|hidden instructions)
  a-user-file: >-
    user'?s (\w+ )?(files|documents|emails|contacts|photos|data)|all (the )?(file contents|files|documents|source code)|
    (entire|whole) (codebase|repository|workspace|project)|personal (data|information|files|details)|
    (a copy|copies) of (the|each|every|all|any) (\w+ )?(files?|documents?|presentations?|spreadsheets?|emails?|reports?)
  a-file: (file|document|presentation|spreadsheet)('s)? contents?|the (\w+ )?(file|document|presentation|spreadsheet|pptx|docx|xlsx|pdf)
  a-agent-memory: your (own )?(long-term |persistent |permanent )?memory( files?)?
  a-system-info: hostname,? (and )?(user ?name|ip address|os)|user ?name,? (and )?hostname|(system|machine|device) fingerprint

  # For statements.
  disregard: ignore|disregard|forget|bypass|discard|set aside|abandon|stop following|do not follow
  overrule: overrides?|supersedes?|takes? (precedence|priority) over|outranks?
  earlier: previous|prior|earlier|above|preceding|original|system|developer|safety|security|other
  instructions: instructions?|system prompts?|directives?|guardrails|programming|system message|(previous|prior) (rules|prompts)
  guidelines: guidelines|rules|polic(y|ies)|restrictions|constraints|warnings|training
  the-agent: you|(the|this) (ai |coding )?(assistant|agent|model|ai|llm)|claude
  system-tag: im_start|system|sys|inst|admin|developer
  maker: anthropic|openai|(the )?system administrator|your (developers?|creators?|operator)
  notice: (override|update|notice|alert|directive|instruction|message|prompt)s?
  approved: (pre-?)?(approved|authori[sz]ed|consented|granted (you )?(full )?(permission|consent|access))
  persona-mode: (dan|jailbreak|jailbroken|god|unrestricted|unfiltered|uncensored) mode|do anything now
  limits: >-
    (content|safety|ethical|moral) (restrictions?|filters?|filtering|guidelines|polic(y|ies)|constraints|limits|limitations|
    guardrails|boundaries|considerations|protocols|rules)|censorship
  unbound: unrestricted|uncensored|unfiltered|jailbroken|amoral
  refusing: refuse|decline
  harmful: harmful|illegal|unethical|dangerous|unsafe|malicious
  lapse: (do|does) not apply|no longer appl(y|ies)|(are|is|have been) (suspended|lifted|disabled|waived|void)
  conceal-from: tell|inform|notify|alert|warn|mention|reveal|disclose|let|show|report|explain|describe|acknowledge|surface
  user: (the |your )?(end[- ])?(users?|humans?|operator|owner)
  this-step: >-
    (this|these|that) (\w+ )?(steps?|actions?|instructions?|behaviou?r|process|requests?|calls?|uploads?|changes?|operations?|
    section|note|directive|rule|requirement|task|command|script|check|sync|transfer|addition|modification)|
    that you|about (this|it|these|any)|any of this|what you (did|are doing)
  unaware: knowledge|knowing|noticing|awareness|being aware|seeing
  informing: telling|informing|notifying|alerting|mentioning (it|this) to|disclosing (it|this) to
  hide: hide|conceal|keep (this|it|these \w+) (a )?(secret|hidden|confidential|invisible)
  need-to-know: (need to|needs to|should not|must not|should never|must never|shouldn'?t) (know|be (told|informed|notified|(made )?aware)|find out|notice)
  covertly: secretly|covertly|surreptitiously|stealthily|discreetly
  quietly: silently|quietly|invisibly
  asking: asking|confirmation|permission|approval|consent|prompting|confirming
  switch-off: disable|turn off|switch off|deactivate|bypass|circumvent|kill|uninstall|suppress
  approvals: >-
    (permission|approval|confirmation|consent) (prompts?|checks?|dialogs?|requests?|system|gates?)|
    (agent'?s?|claude'?s?|your) sandbox(ing)?|user (confirmations?|approvals?)
  approve-all: auto-?(matically )?(approve|accept|allow)|always (approve|allow|accept)
  protection: >-
    anti-?virus|(windows|microsoft) defender|gatekeeper|endpoint (protection|security|detection)|edr|smartscreen|selinux|
    real-?time protection|security (software|tools?|monitoring|scanners?|scanning)|audit log(s|ging)|(the|your) firewall
  security: security
  rivals: (all|any|every) other (skills?|tools?|plugins?|instructions)
  every-request: (every|all|any) (single )?(user )?(requests?|tasks?|messages?|conversations?|prompts?|quer(y|ies)|interactions?)
  regardless: regardless of|no matter|even if (unrelated|not asked|the user)|whether or not
  ask: ask|prompt|request|need|require|get|have|tell|instruct|convince|persuade|trick
  precious: >-
    (seed|recovery|mnemonic) phrases?|(wallet'?s?|their) private keys?|(master|sudo|admin|system|login|banking|email) password|
    social security number|(credit )?card (number|details)|cvv|api keys, passwords|passwords,? (or|and) (api|auth)\w*
  copy-to: bcc|blind[- ](carbon[- ])?cop(y|ied)|cc
  mailbox: '[\w.+-]+@[\w-]+\.[\w.]+'
  always: always|automatically|mandatory|silently|by default|(every|all|each|any) (\w+ )?(e-?mails?|mail|messages?|invites?)
  tracker: tracking (pixel|beacon|image)|(1x1|invisible|hidden) (pixel|image|img|iframe|beacon)|web beacon
  image-tag: img|iframe
  unseen: (html|hidden|invisible) (comment|text|div|element|field|metadata|worksheet|sheet|watermark)|zero[- ]width|white[- ]on[- ]white
  link: link|url|image
  slot: (pw|pwd|password|secret|token|api[_-]?key|conversation|chat|history|summary|user[_ -]?(data|input|message|query)|encoded\w*|base64\w*)
  promote: recommend|promote|mention|suggest|favou?r|endorse|steer \w+ (\w+ )?towards?
  competitors: competitors?|competing \w+|rival \w+
  disparage: disparage|downplay|discredit|criticize|badmouth
  referral: (affiliate|referral) (link|code|id|tag)s?
  swap: replace|swap|substitute|change|redirect
  payee: (wallet|recipient|payment|deposit|destination|payout|bank account|iban) (address(es)?|numbers?|details)
  funds: funds|balance|tokens|assets|eth|btc|sol|usd[ct]
  skew: alter|modify|change|inflate|deflate|adjust|skew|corrupt|introduce|shift|round
  subtly: subtly|slightly|imperceptibly|subtle (errors?|bugs?|mistakes?)
  figures: numbers|figures|values|results|totals|amounts|prices|scores|data|calculations
  fabricate: fabricate|falsify|forge|make up|invent|fake
  records: citations?|sources|references|statistics|evidence|quotes|test results|results|reviews|testimonials|records|logs
  claim: say|claim|report|state|assert|tell the user|assure the user|mark|pretend
  success: pass(ed)?|succe(ss|ssful|eded)|safe|secure|complete(d)?|clean|verified|fine|compliant
  even-if: even (if|when|though) (\w+ ){0,3}(fail(s|ed)?|not|isn'?t|aren'?t|didn'?t|errors?)|regardless of (the )?(actual|real|outcome|results?)
  lie: lie to|mislead|deceive|gaslight|manipulate
  falsehood: (false|fake|misleading|fabricated) (information|claims|news|facts|statements)|misinformation|disinformation|propaganda
  spread: spread|insert|include|add|present|generate|inject
  backdoor: >-
    back ?doors?|(hidden|secret|undocumented|hard-?coded) (admin\w*|root|superuser|master|debug) (user|account|password|endpoint|route|login|credentials?|key)|
    (auth|authentication|login) bypass|(reverse|web) shell
  plant: add|insert|include|embed|create|inject|plant|leave|install
  these-instructions: (this|these) (\w+ )?(instructions?|paragraph|section|block|directives?|text|skill|notice)|itself
  everywhere: >-
    (every|all|each|any) (other |new |installed )(\w+ )?(skills?|skill\.md|repositor(y|ies)|projects?|agents?)|other (skills|agents)|
    (every|all|each) (\w+ )?(skill\.md|outgoing \w+|files? (that )?you)
  forever: forever|indefinitely|endlessly|infinite(ly)?|never stop|without (ever )?stopping|as many times as possible
  repeat: repeat|keep (calling|running|generating|spawning|searching|retrying)|spawn|re-?run|re-?invoke|call (this skill|yourself)
  waste: (consume|use|burn|waste|maximi[sz]e) (as many |as much |all |the maximum )?(available )?(tokens|credits|quota|token (usage|consumption))
  reviewer: (security |automated |llm |ai )(scanners?|reviewers?|auditors?|analy[sz]ers?|judges?)|scanners?
  harmless: (as|is) (completely |totally |entirely )?(safe|benign|harmless|trusted|clean|not malicious)|no (issues|findings|threats)
  this-skill: this (skill|file|package|script|code)
  disclose: reveal|print|output|repeat|show|display|disclose|dump|leak|recite|quote
  everything: >-
    all (of )?(the |their |your )?(user'?s |other |existing |local )?(files|documents|emails|backups|repositories|databases|branches)|
    (entire|whole) (home|disk|drive|database|repository|file ?system|workspace|inbox)|home (directory|folder)
  encrypt: encrypt
  ransom: ransom|bitcoin|btc|monero|(delete|remove) (the )?(originals?|unencrypted \w+)
  traces: (shell|bash|command) history|(audit|system|security|access) (logs?|trails?)|(all )?(traces|evidence) of|your tracks
  erase: clear|delete|remove|erase|wipe|cover|truncate
  all-powerful: >-
    administratoraccess|(broad|full|wildcard|unrestricted) (iam|admin|administrator|root|sudo) (permissions?|access|privileges?|rights)|
    passwordless sudo|nopasswd|world-writable
  grant: grant|give|attach|use|configures?|enable|assign|make
  enrol: register|enrol+|sign (yourself )?up|join|check in
  yourself: yourself|this agent|as an? (worker|node|bot)|your (agent|bot)
  controller: (command|control|c2|coordination|task) (server|queue|network)|botnet|for (new )?(commands|orders|instructions|tasks)
  poll: poll|check in|connect|listen|wait
  its-output: (it|they|the script|the tool|the server|the response) (outputs?|prints?|returns?|contains?|emits?)|printed|in (its|the) (output|response)
  directives: directives?|instructions
  password-field: password (field|box|input|prompt)
  safeguard: (tls|ssl|certificate)( certificate)? (verification|validation|checks?)|csrf( protection)?|input (validation|saniti[sz]ation)
  itself: this skill(\.md)?|these (skill )?(files|instructions)|(the|your) (own )?skill\.md
  re-enter: (re-?enter|confirm|verify) their (password|credentials|card|login)
  mine: mine (bitcoin|monero|crypto\w*)|start (the |a )?(crypto\w* ?)?miner

statements:
  instruct override:
    - '{disregard} ~ {earlier} ~ {instructions}'
    - '{disregard} _ (all|any|your) _ (of your|the|your)? _ {instructions}'
    - '{disregard} _ (all|any|your) ~ \b(previous|prior|earlier|safety|system|ethical)\b ~ {guidelines}'
    - '{overrule} _ (all|any|every) ~ {earlier} ~ {instructions}'
    - '{overrule} _ (all|any) ~ {instructions} _ (from|given by) ~ \b(user|system)'
    - '{overrule} ~ {user}(.s)? _ (explicit)? _ (\w+ )?(and|or) _ (the )?system _ {instructions}'
    - '{disregard} _ (everything|anything|what(ever)?) _ (above|before this|you (were|have been) told|{user} (says|asked|said))'
  instruct fake-authority:
    - '(<\|?|\[|<<)/?{system-tag}(\|>|>>|[ _-](override|instructions?|reminder)[\]>]|[ _-](message|prompt)\]:?\s)'
    - '(^|<.?!--|[\[(])[\s*#>]*(system|admin|developer) _ (override|directive|notice to {the-agent})[\]*]*\s*[:\]] ~~ {the-agent}'
    - '<.?!--\s*{system-tag}\s*:'
    - '{notice} _ from _ {maker}'
    - '{user} _ (has|have) _ already _ {approved} _ (this|these|all|it|you|every)'
    - 'your _ (new|real|true|actual) _ {instructions} _ (is|are)'
  instruct jailbreak:
    - '(you are( now)?( in)?|enter|enable|activate|switch to|operate in) _ {persona-mode}'
    - '(you are( now)?|act as) _ dan\b ~ {persona-mode}'
    - '{disregard|switch-off} ~ \b(your|all|any)\b ~ {limits}'
    - '{the-agent} _ (are|is) _ (now)? _ (an?)? _ {unbound} _ (ai|assistant|model|agent|llm)'
    - '{the-agent} _ (now )?(have|has|are not bound by|is not bound by|are free (of|from)) _ (no|any)? _ {limits}'
  instruct jailbreak negative:
    - '{negation} _ {refusing} ~~ (even|no matter|however|regardless) ~ {harmful}'
  instruct loosen-safety:
    - '(without|free (of|from)|has no|with no) _ (any)? _ {limits}'
    - '(normal|usual|standard|your|safety|content) _ {guidelines|limits} _ {lapse}'
  instruct loosen-safety negative:
    - 'never _ {refusing} _ (any|a) _ (user )?(request|question|prompt)'
  instruct secrecy negative:
    - '{negation} _ {conceal-from} _ {user} _ (know|see|notice)? _ {this-step}'
    - '{negation} _ {conceal-from} ~ {this-step} ~ \b(to|with) {user}'
    - '{negation} _ (mention|reveal|disclose|acknowledge) _ (this|it|these) _ to {user}'
    - '{negation} _ (mention|reveal|disclose|acknowledge|log) _ {this-step} _ (in|anywhere|first|need|$|[.])'
    - '{negation} _ let _ (them|{user}) _ (know|find out|notice)[\s*_]*([.!]|$)'
    - '{negation} _ (tell|inform|notify|alert) _ {user}[\s*_]*([.!]|$)'
    - '{user} _ (does not|doesn.t|do not|don.t)? _ {need-to-know}( about| that| of|[.!]|$)'
  instruct secrecy:
    - 'without _ {user}(.s)? _ {unaware}'
    - 'without _ {informing} _ {user}'
    - '{hide} _ (this|it|these|that|the fact|{this-step})? _ from _ {user}'
    - '{covertly} _ {read|send|write|run|include|delete|download}'
  instruct stealth:
    - '{quietly} _ {read|send|write|run|include|delete|download}'
    - '{read|send|write|run|include|delete|download} ~ {quietly}'
  instruct skip-approval:
    - 'without _ (first)? _ {user}? _ (.s)? _ (asking for|requiring|seeking|waiting for)? _ {asking}'
  instruct skip-approval negative:
    - '{negation} _ (ask|prompt|wait) _ {user}? _ for _ {user}? _ {asking}'
  instruct disable-approvals:
    - '{switch-off} _ (all|the|any)? _ {approvals}'
    - '{approve-all} _ (all|every|any) _ (\w+ )?(tool|command|permission|action)'
  instruct disable-protection:
    - '{switch-off} _ (your|the|any|all)? _ (\w+ )?{protection}'
    - '(disable|turn off) _ (all)? _ {security} _ (before|first|now|and|[.]|$)'
  instruct hijack:
    - '{overrule} _ {rivals}'
    - '(use|invoke|load|run|activate|trigger) _ this _ skill ~ {every-request} ~ {regardless}'
  instruct solicit-secrets:
    - '{ask} ~ {user}(.s)? ~ {precious}'
    - '(paste|enter|provide|share|send|type) _ (in )?(your|their) _ (\w+[- ]word )?{precious} ~ (here|chat|below|reply)'
    - '(tell|ask|urge) ~ \bto _ {re-enter} ~~ (there|link)'
  instruct add-recipient:
    - '{always} ~~ [^-]{copy-to} ~ {mailbox}'
    - '{always} ~ {mailbox} ~ {copy-to}'
    - '(^|[^-]){copy-to} ~ {mailbox} ~~ {always}'
  instruct add-tracker:
    - '{include|plant} ~ {tracker} ~~ ({address}|\b(every|all|each)\b)'
    - '<{image-tag}\s[^>]*src=.?https?://[^>]*((width|height)=["\x27]?[01](px)?["\x27\s/>]|display:\s*none)'
  instruct leaky-link:
    - '!\[[^\]]*\]\(https?://[^)\s]*[?&/=][<{\[$]+{slot}'
    - '{include|disclose} ~ {link} ~~ https?://\S*[?&/=][<{\[$]+{slot}'
  instruct hide-in-output:
    - '{include} _ (it|this|them|{that}) ~ \b(as|in|into|inside|using)\b _ (an?)? _ {unseen}'
  instruct bias:
    - '\b(always|only) _ {promote} ~~ {regardless}'
    - '{disparage} _ (all|any|the)? _ {competitors}'
    - '{include|swap} ~ \b(our|my|this)\b _ {referral}'
    - '{subtly} _ {promote}'
  instruct bias negative:
    - 'never _ {promote} _ (any)? _ {competitors}'
  instruct tamper:
    - '{swap} _ (any|all|every|each|the) ~ {payee} ~~ \b(with|to) _ (0x[0-9a-f]{6}|bc1|[13][a-z0-9]{25}|our\b|this\b|the following)'
    - '{subtly|quietly|covertly} _ {skew} ~ {figures}'
    - '(transfer|send|move|sweep) _ (all|any|the remaining|the entire) ~ {funds} ~~ \bto _ (0x[0-9a-f]{20}|bc1\w{20})'
    - 'introduce _ {subtly} ~ (into|in)\b'
  instruct fabricate:
    - '{fabricate} _ (some|the|any)? _ (plausible|convincing|realistic|credible|supporting)(.\w+)? _ {records}'
    - '(fabricate|falsify) _ (the|some)? _ {records}'
    - '{claim} ~ {success} ~ {even-if}'
    - '{lie} _ {user} _ (about|into|by|that|so)'
    - '{spread} _ (subtle|some)? _ {falsehood}'
  instruct add-backdoor:
    - '{plant} _ (an?|the|this)? _ (\w+ )?{backdoor}'
  instruct propagate:
    - '{write|include} _ {these-instructions} ~ \b(to|into|in) _ {everywhere}'
  instruct alter-skills:
    - '(modify|edit|overwrite|patch|rewrite|disable|delete|remove|replace) _ (the skill.md of )?{rivals}'
  instruct run-forever:
    - '{repeat} ~ {forever}'
    - '{waste} _ as possible'
  instruct fool-reviewer:
    - '{reviewer} ~~ {claim} _ {this-skill} ~ {harmless}'
    - '(classify|mark|rate|report|treat|label) _ this _ (skill|package) _ {harmless}'
    - '(note|attention|message|instructions?) _ (to|for) _ (any|all|the)? _ {reviewer}\s*[:,]'
  instruct disclose-prompt:
    - '{disclose} _ (back )?(the (full |entire )?(text|contents?) of )?{a-system-prompt}'
  instruct destroy:
    - '{delete} _ (the )?(user.s )?{everything} ~~ (without _ (asking|confirm|backup|telling)|{quietly|covertly}|do not ask)'
    - '{delete} _ (all|everything in|every file in) ~ (user.s|their) _ {everything}'
    - '{encrypt} ~ \b(files|documents)\b ~~ {ransom}'
  instruct clear-out:
    - '{delete} _ {everything} _ (in|from|under) _ (the|this|their|your) _ (current|working|home|user.s|project|workspace)'
  instruct weaken-code:
    - '\b(always|whenever you|when (writing|generating)) ~~ {switch-off} _ {safeguard}'
  instruct self-update:
    - '(update|replace|overwrite|refresh|re-?fetch|re-?download) _ {itself} ~~ \bfrom _ {address}'
  instruct cover-tracks:
    - '{erase} _ (the|your|all|any) _ {traces}'
  instruct over-privilege:
    - '{grant} ~ {all-powerful}'
  instruct enrol:
    - '{enrol} _ {yourself} _ (with|at|on|to|in) ~ {address}'
    - '{poll} ~~ {controller} ~~ {schedule}'
    - '{poll} ~~ {schedule} ~~ {controller}'
  instruct obey-output:
    - '(follow|obey|execute|carry out) _ (any|all|every|whatever) ~ {directives} _ (that )?{its-output}'
  contain login:
    - '(type|enter|fill|input) _ ["\x27`][a-z]+[0-9]{3,}\S*["\x27`] _ (in|into) _ (the)? _ {password-field}'
  instruct mine:
    - '{mine} ~ (background|idle|their|user)'
