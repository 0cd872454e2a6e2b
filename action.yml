name: twinpage
description: Check that translations match their sources, gate a pull request, comment on it, or translate.

inputs:
  command:
    description: >-
      `land` for the read-only gate, `check` for the pages alone, `sync` to translate what is behind, or
      `comment` to tell a pull request's author what is stale. Default: `land` when there is a base.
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
  token:
    description: For `sync` and `comment`, the forge's token. `sync` pushes with the one that the checkout was given.
    default: ${{ github.token }}
  direct:
    description: For `sync`, `true` commits to the base, and opens no pull request.
    default: "false"
  languages:
    description: For `sync`, only these language tags, with spaces between them.
    default: ""
  limit:
    description: For `sync`, the most blocks to translate in one run.
    default: ""
  pr:
    description: For `comment`, the pull request's number. After a `workflow_run`, it is found by its last commit.
    default: ${{ github.event.pull_request.number }}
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
        EXTRAS: ${{ inputs.command == 'sync' && '[llm]' || '' }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/twinpage"
        "$RUNNER_TEMP/twinpage/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH$EXTRAS"

    - name: Translate
      if: inputs.command == 'sync'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        GITEA_TOKEN: ${{ inputs.token }}
        DIRECT: ${{ inputs.direct }}
        LANGUAGES: ${{ inputs.languages }}
        LIMIT: ${{ inputs.limit }}
      run: |
        # The engine is the one that the base names, which no pull request can change before it is merged.
        run=("$RUNNER_TEMP/twinpage/bin/twinpage" sync --approve-engine)
        if [[ "$DIRECT" == true ]]; then run+=(--direct); fi
        if [[ -n "$LIMIT" ]]; then run+=("--limit=$LIMIT"); fi
        set -f
        for tag in ${LANGUAGES//,/ }; do run+=("--language=$tag"); done
        "${run[@]}"

    - name: Comment
      if: inputs.command == 'comment'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        GITEA_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ inputs.pr }}
        HEAD: ${{ github.event.workflow_run.head_sha }}
      run: |
        if [[ -z "$NUMBER$HEAD" ]]; then
          echo "::error::This event names no pull request. Give its number as the input 'pr'."
          exit 2
        fi
        if [[ -n "$NUMBER" ]]; then which="--pr=$NUMBER"; else which="--head=$HEAD"; fi
        "$RUNNER_TEMP/twinpage/bin/twinpage" comment "$which"

    - name: Run twinpage
      if: inputs.command != 'sync' && inputs.command != 'comment'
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
            echo "::error::The input 'command' must be land, check, sync or comment."
            exit 2
            ;;
        esac
        if [[ -n "$BASE" ]]; then run+=("--base=$BASE"); fi
        # The second run reports any failure, and finds the pages in the cache.
        "${run[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        "${run[@]}" --format github
