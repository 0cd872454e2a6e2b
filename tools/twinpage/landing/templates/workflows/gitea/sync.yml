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

concurrency:
  group: twinpage-sync
  cancel-in-progress: false # a run that is cut short has paid for its answers

jobs:
  sync:
    # Its own push must start no further run, or the limit on a run's cost would bound nothing.
    if: >-
      !github.event.repository.fork &&
      !(github.ref_name == 'twinpage/sync' && contains(github.event.head_commit.message, 'Twinpage-Tree:'))
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      # Gitea 1.25 does not let the workflow's own token open a pull request, and its pushes start no checks.
      # So put a collaborator's token with the scope write:repository in the secret TWINPAGE_TOKEN.
      - uses: actions/checkout@v5
        with:
          ref: %BASE%
          fetch-depth: 0 # pages are judged from their history
          token: ${{ secrets.TWINPAGE_TOKEN || github.token }}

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
          GITEA_TOKEN: ${{ secrets.TWINPAGE_TOKEN || github.token }}
%KEYS%
        # The engine is the one that the base names, which no pull request can change before it is merged.
        run: |
          "$RUNNER_TEMP/twinpage/bin/twinpage" sync --approve-engine
