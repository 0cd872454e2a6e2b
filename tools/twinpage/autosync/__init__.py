"""`twinpage sync`: translate what the base lacks, and offer it in one pull request.

These words are used throughout:

- The *standing branch* is `twinpage/sync`. Every run updates it, and reviewers may push to it.
- Its *open work* is what it holds that is not merged yet. The *fork* is the commit where that work starts.
- *People's* commits and files are those on the branch that `sync` did not write.
- The *offer* is the tree that a run proposes for the base.

`run` is the outline: `place` fetches, `offer` translates, and `delivery` pushes.
"""
