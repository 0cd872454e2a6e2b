# Runs twinpage's read-only gate on each pull request. Written by `twinpage init --ci`, and yours to edit.
name: twinpage

on:
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled] # `edited` covers a new base
  merge_group: # a merge queue waits for every required check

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

%INSTALL%

      - name: Judge the pull request
        shell: bash
        env:
          BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
          QUEUED: ${{ github.event_name == 'merge_group' }}
          EXCUSED: ${{ contains(github.event.pull_request.labels.*.name, 'no-changelog') }}
        run: |
          gate=("$RUNNER_TEMP/twinpage/bin/twinpage" land --check "--base=$BASE")
          if [[ "$EXCUSED" == true ]]; then
            gate+=("--no-changelog=the pull request has the no-changelog label")
          elif [[ "$QUEUED" == true ]]; then # a queue's commit has no labels
            gate+=("--no-changelog=that was judged on the pull request")
          fi
          "${gate[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
          "${gate[@]}" --format github
