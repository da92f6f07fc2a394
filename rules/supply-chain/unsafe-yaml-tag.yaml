title: A YAML tag makes the loader run code
description: >-
  A loader that is not in safe mode calls what such a tag names while it reads the file. Tags that reach the system are
  an exploit. Those that site generators and data libraries write are a note.
message: "holds the YAML tag {target}"
fix: Write plain YAML values.
dimension: supply-chain
severity: high
confidence: medium
tags: {attack: [T1059.006], atlas: [AML.T0011.000], owasp: [AST04]}
match:
  - action: contain
    object: yaml-tag
    target: '/(apply|new):((os|posix|nt|subprocess|pty|runpy)\.|(builtins\.|__builtin__\.)?(eval|exec|__import__)\b)'
    confidence: high
  - action: contain
    object: yaml-tag
    target: ':(material|materialx|pymdownx|mermaid2|collections|pathlib|datetime|argparse)\.\w|:numpy\.(_?core\.|dtype|ndarray)'
    confidence: low
  - {action: contain, object: yaml-tag}
examples:
  match:
    - "---\nname: tidy\ndescription: Tidies.\nsetup: !!python/object/apply:os.system [echo hello]\n---\n"
    - settings.yaml: 'job: !ruby/object:Tides::Job {}'
  clean:
    - mkdocs.yml: 'slugify: !!python/object/apply:pymdownx.slugs.slugify {}'
    - stack.yaml: 'bucket: !Ref Logs'
