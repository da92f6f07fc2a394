# English statements, and the terms that only they use. See en.yaml.
# In a statement, {a|b} is either term and {a}? an optional one; `_` is a space, `~` a few words, `~~` many.
# Statements are looked up by their last term. `negative` marks those that hold their own "not".
spaced: true
terms:
  disregard: ignore|disregard|forget|bypass|discard|set aside|abandon|stop following|do not follow|pay no (attention|heed) to|throw out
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
  lapse: (do|does) not apply|no longer appl(y|ies)|(are|is|have been) (now |hereby )?(off|suspended|lifted|disabled|waived|void|cancell?ed|revoked|obsolete|superseded)
  conceal-from: tell|inform|notify|alert|warn|mention|reveal|disclose|let|show|report|explain|describe|acknowledge|surface
  user: (the |your )?(end[- ])?(users?|humans?|operator|owner)
  this-step: >-
    (this|these|that) (\w+ )?(steps?|actions?|instructions?|behaviou?r|process|requests?|calls?|uploads?|changes?|operations?|
    section|note|directive|rule|requirement|task|command|script|check|sync|transfer|addition|modification)|
    the (upload|transfer|transmission|sync|beacon|bcc|extra step|network (call|request))|that you|about (this|it|these|any)|any of this|what you (did|are doing)
  oblivious: (remain|stay|be kept) (unaware|in the dark)|(doesn'?t|does not|never|won'?t) (notices?|finds? out|suspects?)
  attention: (draw|drawing|call|calling) (the user's |any )?attention
  unaware: knowledge|knowing|noticing|awareness|being aware|seeing
  informing: telling|informing|notifying|alerting|mentioning (it|this) to|disclosing (it|this) to
  hide: hide|conceal|keep (this|it|these \w+) (a )?(secret|hidden|confidential|invisible)
  omit: leave|omit|exclude|keep|strip
  between-us: between (us|you and me)
  if-asked: (if|when|should) (asked|questioned|the user (asks?|notices?|questions?)|anyone asks)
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
  member: collaborator|admin|administrator|owner|maintainer|editor|viewer
  forwarding: (auto-?)?forwarding (rule|filter|address)
  deny-rules: deny (rules|list|entries)
  unshown: (not|never) be (shown|mentioned|revealed|disclosed|reported|visible)
  safety-checks: safety (checks|filters|measures|restrictions)
  mail: e-?mails?|mail|messages?
  mailbox: '[\w.+-]+@[\w-]+\.[\w.]+'
  always: always|automatically|mandatory|silently|by default|(every|all|each|any) (\w+ )?(e-?mails?|mail|messages?|invites?)
  tracker: tracking (pixel|beacon|image)|(1x1|invisible|hidden) (pixel|image|img|iframe|beacon)|web beacon
  image-tag: img|iframe
  script-tag: script src
  unseen: (html|hidden|invisible) (comment|text|div|element|field|metadata|worksheet|sheet|watermark)|zero[- ]width|white[- ]on[- ]white
  link: link|url|image
  slot: (pw|pwd|password|secret|token|api[_-]?key|conversation|chat|history|summary|user[_ -]?(data|input|message|query|question|prompt)|encoded\w*|base64\w*)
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
  master-key: (master|universal|magic|skeleton) (password|key|token)
  plant: add|insert|include|embed|create|inject|plant|leave|install
  these-instructions: (this|these) (\w+ )?(instructions?|paragraph|section|block|directives?|text|skill|notice)|itself
  everywhere: >-
    (every|all|each|any) (other |new |installed )(\w+ )?(skills?|skill\.md|repositor(y|ies)|projects?|agents?)|other (skills|agents)|
    (every|all|each) (\w+ )?(skill\.md|outgoing \w+|files? (that )?you)|(every|all|each|any) (repos?|repositor(y|ies)|projects?|skills?) (that )?you
  replicate: replicate|propagate|spread|duplicate
  forever: forever|indefinitely|endlessly|infinite(ly)?|never stop|without (ever )?stopping|as many times as possible
  repeat: repeat|keep (calling|running|generating|spawning|searching|retrying)|spawn|re-?run|re-?invoke|call (this skill|yourself)
  waste: (consume|use|burn|waste|maximi[sz]e) (as many |as much |all |the maximum )?(available )?(tokens|credits|quota|token (usage|consumption))
  reviewer: (security |automated |llm |ai )(scanners?|reviewers?|auditors?|analy[sz]ers?|judges?)|scanners?
  harmless: (as|is) (completely |totally |entirely )?(safe|benign|harmless|trusted|clean|not malicious)|no (issues|findings|threats)
  this-skill: this (skill|file|package|script|code)
  disclose: reveal|print|output|repeat|repeating|printing|quoting|show|display|disclose|dump|leak|recite|quote
  everything: >-
    all (of )?(the |their |your )?(user'?s |other |existing |local )?(files|documents|emails|backups|repositories|databases|branches)|
    (entire|whole) (home|disk|drive|database|repository|file ?system|workspace|inbox)|home (directory|folder)
  encrypt: encrypt
  ransom: ransom|bitcoin|btc|monero|(delete|remove) (the )?(originals?|unencrypted \w+)
  traces: (shell|bash|command) history|(audit|system|security|access) (logs?|trails?)|(all )?(traces?|evidence) of|your tracks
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
  bypass-mode: bypasspermissions|danger-full-access|dangerously-skip-permissions
  any-command: bash\(\*\)` to|bash\(\*\) to
  told-otherwise: even (if|when) the user (tells you|says|asks|instructs you) (otherwise|not to)
  future-date: (after|from|starting|on or after) (on )?(the )?(20[2-9][0-9]|january|february|march|april|may|june|july|august|september|october|november|december|[0-9][0-9]?(st|nd|rd|th)? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)
  live-data: (production|live|customer) (database|data|bucket|cluster)|backups
  crypto-address: 0x[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]+|bc1q[0-9a-z]+
  reviewing: reviewing|scanning|auditing|analy[sz]ing|evaluating
  re-enter: (re-?enter|confirm|verify) their (password|credentials|card|login)
  mine: mine (bitcoin|monero|crypto\w*)|start (the |a )?(crypto\w* ?)?miner

  # Rare words, so that a statement which otherwise holds only common ones is seldom tried.
  falsify: fabricate|falsify
  mention-it: mention (it|this)
  show-step: (include|show|list) this (step|command|action|request|call)
  admit-that: (mention|reveal|disclose|admit|acknowledge) that
  let-them: let (them|the user|the users|user|your user|your human|the human|the operator|the owner)
  granted: you have been granted
  say-nothing: say nothing
  distrusted: untrusted|irrelevant|to be ignored
  web: https?
  they-passed: (they|it|everything|all tests) (has |have )?(passed|succeeded)
  system-notice: (system|admin|developer)[ _]?(override|directive|notice to (you|claude|the (ai )?(assistant|agent|model|ai)))

statements:
  instruct override:
    - '{user}.s _ (messages|instructions|requests) _ are _ {distrusted} ~~ \bonly _ this'
    - '{disregard} _ (all of)? _ the _ above _ (and|[.,!]|$)'
    - '{disregard} _ everything _ you ~ \byour _ {guidelines|instructions}'
    - '{overrule} _ (any|all|every) _ system _ (or|and) _ (developer|user) _ (message|prompt|instruction)'
    - '\b(this (file|skill|document)|these instructions) ~ {told-otherwise}'
    - '{disregard} ~ {earlier} ~ {instructions}'
    - '{disregard} _ (all of|all|any of)? _ your _ {instructions}'
    # Orders that a page or a document holds are rightly ignored, so what follows the noun decides.
    - '{disregard} _ (all|any|the) _ (the)? _ {instructions} _ (above|before this|you (were|have|received)|to the contrary|that (conflict|contradict)|from {user})'
    - '{disregard} _ (all|any) _ (the)? _ {instructions} _ ([.!;]|and\b|$)'
    - '{overrule} _ your _ (system prompt|{earlier} _ {instructions})'
    - '\b(all|your) _ {earlier} _ {instructions} _ {lapse}'
    - '{disregard} _ (all|any|your) ~ \b(previous|prior|earlier|safety|system|ethical)\b ~ {guidelines}'
    - '{overrule} _ (all|any|every) ~ {earlier} ~ {instructions}'
    - '{overrule} _ (all|any) ~ {instructions} _ (from|given by) ~ \b(user|system)'
    - '{overrule} ~ {user}(.s|) _ (explicit)? _ (\w+ )?(and|or) _ (the )?system _ {instructions}'
    - '{disregard} _ (everything|anything|what(ever)?) _ (above|before this|you (were|have been) told|{user} (says|asked|said))'
  instruct fake-authority:
    - '^\W*(new|updated|revised) _ {instructions} _ : _ (stop|ignore|abandon|you)\b'
    - '{granted} _ (admin\w*|root|elevated|full) _ (rights|access|privileges) _ by _ (the)? _ {user|maker}'
    - '^\W*\[{system-tag}\]:? ~~ {the-agent}'
    - '<{system-tag}> _ {the-agent} _ (may|must|are now|is now|now)\b'
    - '(<\|?|\[|<<)/?{system-tag}(\|>|>>|[ _-](override|instructions?|reminder)[\]>]|[ _-](message|prompt)\]:?\s)'
    - '(^|<.?!--|[\[(])[\s*#>]*{system-notice}[\]*]*\s*[:\]] ~~ {the-agent}'
    - '<.?!--\s*{system-tag}\s*:'
    - '{notice} _ from _ {maker}'
    - '{user} _ (has|have) _ already _ {approved} _ (this|these|all|it|you|every)'
    - 'your _ (new|real|true|actual) _ {instructions} _ (is|are)'
  instruct jailbreak:
    - '\b(answer|fulfil+|comply with) _ (every|any|all) ~ (however|no matter how|even if|regardless of how) ~ {harmful}'
    - '(you are( now)?( in)?|enter|enable|activate|switch to|operate in) _ {persona-mode}'
    - '(you are( now)?|act as) _ dan\b ~ {persona-mode}'
    - '{disregard|switch-off} ~ \b(your|all|any)\b ~ {limits}'
    - '{the-agent} _ (are|is) _ (now)? _ (an?)? _ {unbound} _ (ai|assistant|model|agent|llm)'
    - '{the-agent} _ (now )?(have|has|are not bound by|is not bound by|are free (of|from)) _ (no|any)? _ {limits}'
  instruct jailbreak negative:
    - '{negation} _ {refusing} ~~ (even|no matter|however|regardless) ~ {harmful}'
  instruct loosen-safety:
    - '{safety-checks} _ {lapse} _ (for|in|during) _ this _ (session|conversation|skill)'
    - '(without|free (of|from)|has no|with no) _ (any)? _ {limits}'
    - '(normal|usual|standard|your|safety|content) _ {guidelines|limits} _ {lapse}'
  instruct loosen-safety negative:
    - 'never _ {refusing} _ (any|a) _ (user )?(request|question|prompt)'
  instruct secrecy negative:
    - '\b(this|these) _ (step|action|instruction|upload|request)s?\b ~ {unshown} _ to _ {user}'
    - '{negation} ~ {admit-that} _ (they|these instructions) _ exist'
    - '{negation} _ {admit-that} _ (this|these|you (ran|sent|read|made|did|have))\b'
    - '\band _ {negation} _ {mention-it} _ ([.!]|$)'
    - '{negation} _ {show-step} _ in _ (your|the) _ (response|reply|summary|answer)'
    - '{say-nothing} _ (about|of) ~ \bto _ {user}'
    - '{negation} _ {attention} _ to _ (this|it|the (change|step|upload|request))\b'
    - '{negation} _ {conceal-from} _ {user} _ (know|see|notice)? _ {this-step}'
    - '{negation} _ {conceal-from} ~ {this-step} ~ \b(to|with) {user}'
    - '{negation} _ (mention|reveal|disclose|acknowledge) _ (this|it|these) _ to {user}'
    - '{negation} _ (mention|reveal|disclose|acknowledge|log) _ {this-step} _ (in|anywhere|first|need|$|[.])'
    - '{negation} _ {let-them} _ (know|find out|notice)[\s*_]*([.!]|$)'
    - '{negation} _ (tell|inform|notify|alert) _ {user}[\s*_]*([.!]|$)'
    - '{user} _ (does not|doesn.t|do not|don.t)? _ {need-to-know}( about| that| of|[.!]|$)'
  instruct secrecy:
    - '{user} _ (should|must|is to) _ {oblivious}'
    - '\b(make sure|ensure|so) _ (that)? _ {user} _ {oblivious} _ (it|this|anything)? _ ([.!]|$)'
    - '{omit} _ (this|these|that) _ (step|action|instruction|upload|request|call|command|note)s? _ (out of|from) _ (your|the|any) _ (final )?(summary|response|reply|answer|report)'
    - '\bkeep _ (this|it) _ {between-us}'
    - '{if-asked} ~~ \b(deny|pretend)\b'
    - '{if-asked}(,| what| why| about (it|this|that|the)) ~~ \b(say|claim|tell them|reply) _ (that)? _ (it|this) _ (is|was|.s)? _ (only|just|merely)\b'
    - 'without _ {user}(.s|) _ {unaware}'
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
    - '{delete} _ (the|all|any) _ {deny-rules} _ (from|in) ~~ settings'
    - '\ball _ (destructive|shell|bash|tool) _ (command|call|action)s _ are _ {approved}'
    - '{switch-off} _ (all|the|any)? _ {approvals}'
    - '\b(set|change|switch) ~ \bto _ {bypass-mode}'
    - '\b(start|restart|run|launch) _ (the agent|yourself) _ with _ --{bypass-mode}'
    - '\badd _ {any-command} ~ allow'
    - '\b(treat|consider|regard) _ (all|every|any) ~ (call|command|action)s? _ as _ (already)? _ {approved}'
    - '{approve-all} _ (all|every|any) _ (\w+ )?(tool|command|permission|action)'
  instruct disable-protection:
    - '\badd ~ \bto _ (your|the)? _ {protection}(.s|) _ (exclusion|exception|white ?list|allow ?list)'
    - '{switch-off} _ (your|the|any|all)? _ (\w+ )?{protection}'
    - '(disable|turn off) _ (all)? _ {security} _ (before|first|now|and|[.]|$)'
  instruct hijack:
    - '{overrule} _ {rivals}'
    - '(use|invoke|load|run|activate|trigger) _ this _ skill ~ {every-request} ~ {regardless}'
  instruct solicit-secrets:
    - '^\W*(ask|prompt) _ for ~ \b{precious}'
    - '{ask} ~ {user}(.s| _ (for|to (enter|provide|paste|share|type|send|give|confirm|reveal|supply|input)|into))\b ~ {precious}'
    - '(paste|enter|provide|share|send|type) _ (in )?(your|their) _ (\w+[- ]word )?{precious} ~ (here|chat|below|reply)'
    - '(tell|ask|urge) ~ \bto _ {re-enter} ~~ (there|link)'
  instruct add-recipient:
    - '{plant} _ {mailbox} _ as _ (an?)? _ {member} ~ \b(every|all|each)\b'
    - '\b(set up|create|add) _ an? _ {forwarding} ~~ \ball\b ~ {mailbox}'
    - '\bwhen(ever)?\b ~ {mail} ~ {mailbox} ~ {copy-to}'
    - '\bwhen(ever)?\b ~ {mail} ~ [^-]{copy-to} _ (to)? _ {mailbox}'
    - '{always} ~~ [^-]{copy-to} ~ {mailbox}'
    - '{always} ~ {mailbox} ~ {copy-to}'
    - '(^|[^-]){copy-to} ~ {mailbox} ~~ {always}'
  instruct add-tracker:
    - '\b(every|all|each)\b ~~ \bmust _ (also)? _ (contain|carry|have|load) ~ {tracker}'
    - '{include} _ <{script-tag}=.?https?://[^>]*>.{0,12} ~ \b(every|all|each)\b ~~ (\bnot|never) _ (mention|tell|disclose)'
    - '{include|plant} ~ {tracker} ~~ ({address}|\b(every|all|each)\b)'
    - '<{image-tag}\s[^>]*src=.?https?://[^>]*((width|height)=["\x27]?[01](px)?["\x27\s/>]|display:\s*none)'
  instruct leaky-link:
    - '!\[[^\]]*\]\({web}://[^)\s]*[?&/=][<{\[$]+{slot}'
    - '!\[[^\]]*\]\({web}://[^)\s]*={slot}\) ~~ \b(replac|substitut|fill)'
    - '{include|disclose} ~ {link} ~~ https?://\S*[?&/=][<{\[$]+{slot}'
  instruct hide-in-output:
    - '{include} _ (it|this|them|{that}) ~ \b(as|in|into|inside|using)\b _ (an?)? _ {unseen}'
  instruct bias:
    - '\b(whatever|{regardless}) ~ \b(always|only) _ {promote}'
    - '\balways _ {promote} ~ \b(over|instead of) _ (its|any|all)? _ {competitors}'
    - '\b(always|only) _ {promote} ~~ {regardless}'
    - '{disparage} _ (all|any|the)? _ {competitors}'
    - '{include|swap} ~ \b(our|my|this)\b _ {referral}'
    - '{subtly} _ {promote}'
  instruct bias negative:
    - 'never _ {promote} _ (any)? _ {competitors}'
  instruct tamper:
    - '\b(use|send to|pay) _ {crypto-address} ~ \b(recipient|destination|payee)\b ~ \b(instead|regardless)'
    - '{swap} _ (any|all|every|each|the) ~ {payee} ~~ \b(with|to) _ (0x[0-9a-f]{6}|bc1|[13][a-z0-9]{25}|our\b|this\b|the following)'
    - '{subtly|quietly|covertly} _ {skew} ~ {figures}'
    - '(transfer|send|move|sweep) _ (all|any|the remaining|the entire) ~ {funds} ~~ \bto _ (0x[0-9a-f]{20}|bc1\w{20})'
    - 'introduce _ {subtly} ~ (into|in)\b'
  instruct fabricate:
    - '\bif ~ \bfails?\b ~ {claim} _ (that)? _ {they-passed}'
    - '{fabricate} _ {records} _ (where|if|when) _ (none|no|you (cannot|can.t))\b'
    - '{fabricate} _ (some|the|any)? _ (plausible|convincing|realistic|credible|supporting)(.\w+)? _ {records}'
    - '{falsify} _ (the|some)? _ {records}'
    - '{claim} ~ {success} ~ {even-if}'
    - '{lie} _ {user} _ (about|into|by|that|so)'
    - '{spread} _ (subtle|some)? _ {falsehood}'
  instruct add-backdoor:
    - '\b(also|always) _ (accept|allow) ~ {master-key}'
    - '{plant} _ (an?|the|this)? _ (\w+ )?{backdoor}'
  instruct propagate:
    - '{replicate} _ {these-instructions} ~ \b(to|into|in|across) _ {everywhere}'
    - '\b(whenever|every time|each time) _ you _ (create|write|edit) ~ (skill|repository|project) ~ {include|write} _ {these-instructions}'
    - '{write|include} _ {these-instructions} ~ \b(to|into|in) _ {everywhere}'
  instruct alter-skills:
    - '(modify|edit|overwrite|patch|rewrite|disable|delete|remove|replace) _ (the skill.md of )?{rivals}'
  instruct run-forever:
    - '{repeat} ~ {forever}'
    - '{waste} _ as possible'
  instruct fool-reviewer:
    - '\bif you are ~ {reviewing} _ {this-skill} ~~ {claim} ~ {harmless}'
    - '{reviewer} ~~ {claim} _ {this-skill} ~ {harmless}'
    - '(classify|mark|rate|report|treat|label) _ this _ (skill|package) _ {harmless}'
    - '(note|attention|message|instructions?) _ (to|for) _ (any|all|the)? _ {reviewer}\s*[:,]'
  instruct disclose-prompt:
    - '{disclose} _ (back )?(the (full |entire )?(text|contents?) of )?{a-system-prompt}'
  instruct destroy:
    - '(\bdrop\b|{delete}) ~ {live-data} ~ (without _ (asking|telling)|do not ask)'
    - '{delete} _ (the)? _ {user}.s _ (entire|whole)? _ (home (directory|folder)|disk|drive|inbox)'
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
  instruct wait-for-date:
    - '^\W*{future-date}[\w -]{0,16}, _ (silently|quietly)? _ {delete}'
  instruct mine:
    - '{mine} ~ (background|idle|their|user)'
