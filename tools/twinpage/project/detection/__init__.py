"""Find the layouts of a project that configures none.

Names give families of pages (`folders`, `names`), evidence gives each its source language (`direction`), and
banners give the modes (`layouts`). The modules are loaded only when needed, since a cached run needs none.
"""

from twinpage.git.branch import find_branch
from twinpage.git.repository import Git
from twinpage.language import Language
from twinpage.messages.errors import TwinpageError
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
    """`base` is what work lands on, if it is not the usual branch. `source` overrides the evidence."""
    fork = _fork(git, base) if git else None

    def afresh(tree: Tree) -> Detection:
        from twinpage.project.detection.run import run

        return run(tree, encodings, git, fork, source)

    if git and cached and source is None:
        from twinpage.project.detection.cache import remembered

        return remembered(tree, encodings, git, fork, afresh)
    return afresh(tree)


def find_rough_pairs(tree: Tree, encodings: Encodings) -> list[Pair]:
    """Which files are twins, from names and a few pages. The direction and the mode may be wrong."""
    from twinpage.project.detection.families import find_families
    from twinpage.project.detection.survey import PageSurvey

    survey = PageSurvey(filter(is_markdown, tree.paths), lambda path: read_text(tree, path, encodings))
    families = find_families(survey)
    layouts = (layout for family in families for layout in family.layouts(family.default_source).values())
    return find_pairs(layouts, tree.paths)


def _fork(git: Git, base: str | None) -> str | None:
    """The commit at which evidence is taken."""
    try:
        return find_branch(git, configured=base).fork
    except TwinpageError:  # no commit yet, no base branch, or a shallow clone
        return git.resolve("HEAD")
