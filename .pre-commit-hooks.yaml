# The manifest names the inputs, so each hook runs once for a commit, whichever files it changes.
- id: lockstep-codegen
  name: lockstep codegen
  description: Bring generated files and locks up to date, and stop the commit if any was created or changed.
  entry: lockstep codegen --fail-on-change
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: lockstep-check
  name: lockstep codegen --check
  description: Stop the commit if a generated file is stale or a version rule is broken. It writes nothing.
  entry: lockstep codegen --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
