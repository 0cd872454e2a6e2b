"""Find the layouts of a project that configures none.

`run.py` takes these steps:

1. The names of folders and files give *families*: pages that are kept in several languages by one way of
   naming them, such as `docs/en/**` with `docs/zh/**` (`folders.py`, `names.py`).
2. Records, banners and other evidence give each family its source language (`direction.py`).
3. Each target language of a family becomes a layout, whose mode comes from the banners (`banner_modes.py`).

Those modules are loaded only when needed, since a run that finds its result in the cache needs none.
"""

from twinpage.git.branch import find_branch
from twinpage.git.repository import Git
from twinpage.language import Language
from twinpage.messages.errors import TwinpageError
from twinpage.project.config import Layout
from twinpage.project.detection.result import Detection
from twinpage.project.discovery import find_pairs
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.project.tree import Tree

__all__ = ["Detection", "detect", "find_rough_pairs"]


def detect(
    tree: Tree,
    git: Git | None,
    base: str | None,
    encodings: Encodings,
    *,
    source: Language | None = None,
    cached: bool = False,
) -> Detection:
    """Detect the layouts in a tree.

    `base` is the branch that work lands on, if it is not the usual one. `source` overrides the evidence.
    """
    fork = _find_fork(git, base) if git else None

    def detect_afresh(tree: Tree) -> Detection:
        from twinpage.project.detection.run import run_detection

        return run_detection(tree, encodings, git, fork, source)

    if git and cached and source is None:
        from twinpage.project.detection.cache import detect_with_cache

        return detect_with_cache(tree, encodings, git, fork, detect_afresh)
    return detect_afresh(tree)


def find_rough_pairs(tree: Tree, encodings: Encodings) -> list[Pair]:
    """Find which files are twins, from their names and a few pages. The direction and mode may be wrong."""
    from twinpage.project.detection.families import find_families
    from twinpage.project.detection.survey import PageSurvey

    survey = PageSurvey(filter(is_markdown, tree.paths), lambda path: read_text(tree, path, encodings))
    layouts: list[Layout] = []
    for family in find_families(survey):
        layouts += family.build_layouts(family.default_source).values()
    return find_pairs(layouts, tree.paths)


def _find_fork(git: Git, base: str | None) -> str | None:
    """Return the commit where the branch left its base, at which the evidence is taken."""
    try:
        return find_branch(git, configured=base).fork
    except TwinpageError:  # no commit yet, no base branch, or a shallow clone
        return git.resolve("HEAD")
