"""Cutting a release: the version, the commit, the tag and the forge's release.

`run` is the outline. `plan` works out the version and the edits, and changes nothing. Once the plan is
confirmed it is committed, goes through a pull request if the base is protected (`pull`), and is tagged and
pushed (`publish`).
"""
