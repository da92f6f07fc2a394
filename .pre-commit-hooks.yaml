- id: skillscan
  name: skillscan
  description: Audit each agent skill that has a changed file.
  # -I keeps the repository, where a skill could leave a module, off Python's path.
  entry: python -I -m skillscan.cli.pre_commit
  language: python
  types: []
  types_or: [file, symlink]
  require_serial: true # one audit, so that a skill with many changed files is run once
  verbose: true # pre-commit would hide a `review`, since its exit status is 0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
