name: twinpage
description: Check that translations match their sources, and whether a pull request may land.

inputs:
  command:
    description: "`land` for the read-only gate, or `check` for the pages alone. Default: `land` when there is a base."
    default: ""
  base:
    description: The branch to judge against. With none, `check` reports on every pair.
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  no-changelog:
    description: For `land`, the reason why this change needs no changelog entry.
    default: ""
  strict:
    description: For `check`, `true` fails on warnings too.
    default: "false"
  working-directory:
    description: Where the repository is checked out, with its history (`fetch-depth` 0).
    default: .
  python-version:
    description: The Python that runs twinpage, 3.11 or later. The job's own Python is left as it is.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install twinpage
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/twinpage"
        "$RUNNER_TEMP/twinpage/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Run twinpage
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        BASE: ${{ inputs.base }}
        REASON: ${{ inputs.no-changelog }}
        STRICT: ${{ inputs.strict }}
      run: |
        run=("$RUNNER_TEMP/twinpage/bin/twinpage")
        case "${COMMAND:-${BASE:+land}}" in
          land)
            run+=(land --check)
            if [[ -n "$REASON" ]]; then run+=("--no-changelog=$REASON"); fi
            ;;
          check | "")
            run+=(check)
            if [[ "$STRICT" == true ]]; then run+=(--strict); fi
            ;;
          *)
            echo "::error::The input 'command' must be land or check."
            exit 2
            ;;
        esac
        if [[ -n "$BASE" ]]; then run+=("--base=$BASE"); fi
        # The second run reports any failure, and finds the pages in the cache.
        "${run[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        "${run[@]}" --format github
