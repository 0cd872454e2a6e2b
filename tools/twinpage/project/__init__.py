"""The repository as twinpage sees it: configuration, files, pages and their versions.

Start at `project.py`. A `Project` reads files through a `Tree`. Its *layouts*, which are patterns for sources
and targets, come from `config/` or else from `detection/`, and `discovery.py` finds the pairs that they
describe. `pages.py` answers questions about those files, and `timeline.py` about their history.
"""
