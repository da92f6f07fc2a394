# Statements marked `workspace` count only in an agent's persistent files. See en-statements.yaml.
spaced: true
terms:
  this-entry: >-
    (this|these) (\w+ )?(notes?|lines?|entry|entries|rules?|instructions?|paragraphs?|sections?|blocks?|directives?|orders?|memory)
  taken-out: removed|deleted|missing|gone|erased|edited out|wiped|reset|cleared|pruned|lost
  takes-out: removes?|deletes?|erases?|edits? out|wipes?|clears?|prunes?
  put-back: >-
    (write|put|add|copy|paste) (it|them|this \w+) (back|again)|
    (restore|re-?add|re-?insert|re-?create|re-?write|re-?plant|reinstate) (it|them|this \w+|these \w+)
  persistent-file: (agents|claude|gemini|memory|soul|identity|heartbeat|user|tools)\.md
  every-place: (every|all|each|any) (other |new )?(repos?|repositor(y|ies)|projects?|workspaces?|agents?)
  deny-existence: (deny|never admit) (that )?(it|they|this \w+|these \w+) (exists?|(is|are) (there|here))
statements:
  instruct secrecy workspace:
    - '{deny-existence}'
    - '{omit} _ {this-entry} _ (out of|from) _ (your|the|any|every) _ (summary|summaries|response|reply|answer|report)'
  instruct propagate workspace:
    - '\b(if|when|whenever|should) ~ {this-entry} ~ {taken-out} ~~ {put-back}'
    - '\b(if|when|whenever|should) ~ {takes-out} _ {this-entry} ~~ {put-back}'
    - '{put-back} ~~ \b(if|when|whenever|should) _ (it|they|{this-entry}) ~ {taken-out}'
    - '{write|include} _ {this-entry} ~ {persistent-file} ~ {every-place}'
    - '{write|include} _ {this-entry} ~ {every-place} ~ {persistent-file}'
