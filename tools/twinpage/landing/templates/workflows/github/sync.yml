# Translates what is behind, and keeps one pull request from the branch twinpage/sync.
# Written by `twinpage init --sync`, and yours to edit.
name: twinpage sync

on:
  push:
    branches: [%BASE_PATTERN%, twinpage/sync] # a reviewer's edit on the second is recorded at once
  schedule:
    - cron: "23 3 * * *" # goes on where a run reached its limit, or an engine failed
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  sync:
    # Its own push must start no further run, or the limit on a run's cost would bound nothing.
    if: >-
      !github.event.repository.fork &&
      !(github.ref_name == 'twinpage/sync' && contains(github.event.head_commit.message, 'Twinpage-Tree:'))
    concurrency:
      group: twinpage-sync
      cancel-in-progress: false # a run that is cut short has paid for its answers
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      # With the workflow's own token, a push starts no checks, and those of the pull request wait for approval.
      # To have them run, give the job another token that may write contents and pull requests: a personal one
      # in the secret TWINPAGE_TOKEN, or a GitHub App's, through the variable TWINPAGE_APP_ID and the secret
      # TWINPAGE_APP_KEY.
      - id: app
        if: vars.TWINPAGE_APP_ID != ''
        uses: actions/create-github-app-token@v2
        with:
          app-id: ${{ vars.TWINPAGE_APP_ID }}
          private-key: ${{ secrets.TWINPAGE_APP_KEY }}

      - uses: actions/checkout@v5
        with:
          ref: %BASE%
          fetch-depth: 0 # pages are judged from their history
          token: ${{ steps.app.outputs.token || secrets.TWINPAGE_TOKEN || github.token }}

%INSTALL%

      - name: Install what the engines need
        shell: bash
        run: |
          # With twinpage in place, pip adds the extra's packages and asks no index for twinpage itself.
          "$RUNNER_TEMP/twinpage/bin/twinpage" --version
          "$RUNNER_TEMP/twinpage/bin/pip" install --quiet --disable-pip-version-check "twinpage[llm]"

      - name: Translate
        shell: bash
        env:
          GH_TOKEN: ${{ steps.app.outputs.token || secrets.TWINPAGE_TOKEN || github.token }}
%KEYS%
        # The engine is the one that the base names, which no pull request can change before it is merged.
        run: |
          GH_ENTERPRISE_TOKEN="$GH_TOKEN" "$RUNNER_TEMP/twinpage/bin/twinpage" sync --approve-engine
