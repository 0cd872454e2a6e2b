# Tells a pull request's author what is stale. Written by `twinpage init --sync`, and yours to edit.
name: twinpage comment

on:
  pull_request_target: # runs the base's copy of this file, so a fork cannot change it
    types: [opened, reopened, synchronize, edited]

permissions:
  contents: read
  issues: write
  pull-requests: write

concurrency:
  group: twinpage-comment-${{ github.event.pull_request.head.repo.full_name }}-${{ github.event.pull_request.head.ref }}
  cancel-in-progress: false

jobs:
  comment:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      # Never check out the pull request here. twinpage fetches it, and reads it as data.
      - uses: actions/checkout@v5
        with:
          ref: %BASE%
          fetch-depth: 0

%INSTALL%

      - name: Comment
        shell: bash
        env:
          GITEA_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          "$RUNNER_TEMP/twinpage/bin/twinpage" comment "--pr=$NUMBER"
