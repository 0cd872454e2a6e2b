# Tells a pull request's author what is stale. Written by `twinpage init --sync`, and yours to edit.
# A fork's pull request gets no token that can write, so this runs from the default branch after the gate.
name: twinpage comment

on:
  workflow_run:
    workflows: [%GATE%]
    types: [completed]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: twinpage-comment-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}
  cancel-in-progress: false

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      # Never check out the pull request here. twinpage fetches it, and reads it as data.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0

%INSTALL%

      - name: Comment
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_sha }} # the event names no pull request of a fork
        run: |
          GH_ENTERPRISE_TOKEN="$GH_TOKEN" "$RUNNER_TEMP/twinpage/bin/twinpage" comment "--head=$HEAD"
