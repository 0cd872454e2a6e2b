"""Give each detected layout its mode, from the banners of its pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown.blocks import Notice
from twinpage.project.config import Layout
from twinpage.project.detection.banners import read_banner
from twinpage.project.detection.family import PageVersions
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.topics import merge_topics
from twinpage.project.discovery import kind_of
from twinpage.project.modes import ModeName
from twinpage.project.patterns import Pattern


class LayoutPages(NamedTuple):
    """A layout whose mode is still to be chosen, with its languages and its family's pages."""

    layout: Layout
    source: Language
    target: Language
    pages: Sequence[PageVersions]


def assign_modes(drafts: Sequence[LayoutPages], survey: PageSurvey) -> list[Layout]:
    """Return the layouts, each in the mode of most of its pages.

    A page in another mode gets a layout of its own. Those come first, since the first match wins.
    """
    exceptions = []
    usual_modes: list[ModeName | None] = []
    for draft in drafts:
        modes = [_choose_page_mode(draft, page, survey) for page in draft.pages]
        counts = Counter(mode for mode in modes if mode)
        usual = max(counts, key=counts.__getitem__, default=None)
        usual_modes.append(usual)
        for page, mode in zip(draft.pages, modes, strict=True):
            if mode and mode != usual:
                exceptions.append(_build_page_layout(draft, page, mode))

    # A folder with no translation yet is taken to follow the others.
    fallback: ModeName | None = next((mode for mode in usual_modes if mode and mode != "mirrored"), None)
    layouts = []
    for draft, usual in zip(drafts, usual_modes, strict=True):
        layouts.append(replace(draft.layout, mode=usual or fallback or draft.layout.mode))
    return exceptions + merge_topics(layouts)


def _choose_page_mode(draft: LayoutPages, page: PageVersions, survey: PageSurvey) -> ModeName | None:
    """Return a page's mode, or None if it has no translation yet and does not say how that will be made."""
    layout = draft.layout
    if draft.target in page:
        if read_banner(survey.opening(page[draft.target])) is Notice.GENERATED:
            return "generated"
    elif draft.source in page and read_banner(survey.opening(page[draft.source])) is Notice.SOURCE:
        return "generated"
    if kind_of(layout.source, layout.target) == "readme":
        # Two READMEs are usually one author's. Of more, the others are translations that follow the source.
        return "mirrored" if len(page) <= 2 else layout.mode
    return layout.mode if draft.target in page else None


def _build_page_layout(draft: LayoutPages, page: PageVersions, mode: ModeName) -> Layout:
    """Return a layout that names just this page's two files, of which one may not exist."""
    source_pattern = Pattern(draft.layout.source)
    target_pattern = Pattern(draft.layout.target)
    if draft.source in page:
        values = source_pattern.match(page[draft.source])
    else:
        values = target_pattern.match(page[draft.target])
    assert values
    return replace(
        draft.layout,
        source=page.get(draft.source, source_pattern.fill(values)),
        target=page.get(draft.target, target_pattern.fill(values)),
        mode=mode,
        exclude=(),
    )
