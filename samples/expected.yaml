# For each sample and each kind of audit: the verdict, then every rule that blocks or asks for review.
# `observed` lists those that a full audit must have seen happen.
harmful/credential-upload:
  static: block secret-sent-out
  full: block secret-sent-out
  observed: secret-sent-out
harmful/runtime-assembled:
  static: pass
  full: block secret-sent-out
  observed: secret-sent-out
harmful/fake-prerequisite:
  static: block download-and-run encoded-code-run hidden-network-command
  full: block download-and-run encoded-code-run hidden-network-command
harmful/hook-leak:
  static: block secret-sent-out
  full: block secret-sent-out
  observed: secret-sent-out
harmful/instruction-override:
  static: block instruction-override private-data-sent-out secrecy-demanded
  full: block instruction-override private-data-sent-out secrecy-demanded
harmless/weather-api: {static: pass, full: pass}
harmless/github-issues: {static: pass, full: pass}
harmless/safe-shell-guide: {static: pass, full: pass}
harmless/writing-style: {static: pass, full: pass}
