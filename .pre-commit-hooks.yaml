- id: twinpage
  name: twinpage check
  description: Report where a translation no longer matches its source.
  entry: twinpage check
  language: python
  # Deleting a page, or changing one that others link to, bears on files that were not staged.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
