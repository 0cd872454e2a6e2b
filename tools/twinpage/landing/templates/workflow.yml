# Runs twinpage's read-only gate on each pull request. Written by `twinpage init --ci`, and yours to edit.
name: twinpage

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled, unlabeled]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the gate needs the merge base, and the history of the pages
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install twinpage
        shell: bash
        env:
          # A repository variable: twinpage's git URL as pip takes it, git+https://HOST/PATH@COMMIT.
          SOURCE: ${{ vars.TWINPAGE_SOURCE }}
        run: |
          # A bare name would install whatever a package index has under it.
          if [[ "$SOURCE" != */* ]]; then
            echo "::error::Set the repository variable TWINPAGE_SOURCE to twinpage's git URL: git+https://HOST/PATH@COMMIT"
            exit 2
          fi
          python -I -m venv "$RUNNER_TEMP/twinpage"
          "$RUNNER_TEMP/twinpage/bin/pip" install --quiet --disable-pip-version-check -- "$SOURCE"

      - name: Judge the pull request
        shell: bash
        env:
          BASE: origin/${{ github.base_ref }}
          EXCUSED: ${{ contains(github.event.pull_request.labels.*.name, 'no-changelog') }}
        run: |
          gate=("$RUNNER_TEMP/twinpage/bin/twinpage" land --check "--base=$BASE")
          if [[ "$EXCUSED" == true ]]; then
            gate+=("--no-changelog=the pull request has the no-changelog label")
          fi
          "${gate[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
          "${gate[@]}" --format github
