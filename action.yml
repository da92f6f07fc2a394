name: skillscan
description: Audit the agent skills that a change touches, under the policy of the base branch.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The folder to search for skills.
    default: .
  policy:
    description: The policy's path in the repository. It is read from the base, never from the change.
    default: ""
  baseline:
    description: The baseline's path in the repository. It is read from the base, never from the change.
    default: ""
  fail-on:
    description: block or review. By default the policy's, or block. An incomplete audit always fails.
    default: ""
  static-only:
    description: If true, the skills are read and not run.
    default: "false"

outputs:
  sarif:
    description: The path of the SARIF file. Empty if the audit could not start.
    value: ${{ steps.gate.outputs.sarif }}
  json:
    description: The path of the JSON report. Empty if the audit could not start.
    value: ${{ steps.gate.outputs.json }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/install"'
    - if: inputs.static-only != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/prepare-sandbox"'
    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/gate"'
      env:
        SKILLSCAN_PYTHON: ${{ steps.install.outputs.python }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STATIC_ONLY: ${{ inputs.static-only }}
