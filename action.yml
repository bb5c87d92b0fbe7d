name: Lockstep
description: Fail a pull request that would break stored data or a C API.
inputs:
  against:
    description: Older versions to compare with, separated by spaces. By default, the pull request's merge base.
  manifest:
    description: The manifest. By default, the nearest codegen.yaml.
  version:
    description: The release to install, such as 0.2.0. By default, that of this action.
runs:
  using: composite
  steps:
    - name: Install Lockstep
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install"'
      env:
        LOCKSTEP_REPOSITORY: ${{ github.action_repository }}
        LOCKSTEP_VERSION: ${{ inputs.version }}
    - name: Check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/check"'
      env:
        LOCKSTEP_AGAINST: ${{ inputs.against }}
        LOCKSTEP_MANIFEST: ${{ inputs.manifest }}
