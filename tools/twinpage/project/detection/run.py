"""Detection from start to end: the families, the direction of each, and their layouts."""

from dataclasses import replace

from twinpage.git.repository import Git
from twinpage.language import Language
from twinpage.project.detection.banner_modes import LayoutPages, assign_modes
from twinpage.project.detection.direction import choose_directions, override_directions
from twinpage.project.detection.families import TreeFamilies
from twinpage.project.detection.remarks import (
    describe_choices,
    find_alternative_source,
    list_possible_sources,
)
from twinpage.project.detection.result import Detection
from twinpage.project.detection.strays import build_exclusions
from twinpage.project.detection.unchecked import describe_other_formats, describe_unpaired_pages
from twinpage.project.detection.unpublished import let_unpublished_lag
from twinpage.project.encodings import Encodings
from twinpage.project.tree import Tree


def run_detection(
    tree: Tree, encodings: Encodings, git: Git | None, fork: str | None, source: Language | None
) -> Detection:
    """Detect the layouts in a tree. Evidence is read at the commit `fork`, and `source` overrides it."""
    view = TreeFamilies(tree, encodings)
    strays = {family: view.find_strays(family) for family in view.families}
    pages = {family: view.find_pages(family, strays[family]) for family in view.families}

    directions = choose_directions(view, pages, git, fork)
    if source:
        directions = override_directions(view, directions, source)

    drafts = []
    paired: set[str] = set()
    for family in view.families:
        direction = directions[family]
        exclude = build_exclusions(strays[family], view.survey)
        for target, layout in family.build_layouts(direction.source, exclude).items():
            if direction.either_leads:
                layout = replace(layout, mode="mirrored")
            drafts.append(LayoutPages(layout, direction.source, target, pages[family]))
        for page in pages[family]:
            paired.update(page.values())
    layouts, remarks_on_lag = let_unpublished_lag(assign_modes(drafts, view.survey), tree)

    return Detection(
        layouts=tuple(layouts),
        choices=(*describe_choices(directions), *remarks_on_lag),
        unchecked=(*describe_other_formats(tree, encodings), *describe_unpaired_pages(view.survey, paired)),
        doubt=find_alternative_source(directions),
        candidates=list_possible_sources(directions),
    )
