"""Find the languages that a project has pages in, and that its site does not publish."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from twinpage.generators import Generators
from twinpage.language import Language, language_for
from twinpage.messages.wording import listing
from twinpage.project.config import Layout
from twinpage.project.discovery import languages_of
from twinpage.project.tree import Tree


def let_unpublished_lag(layouts: Sequence[Layout], tree: Tree) -> tuple[list[Layout], list[str]]:
    """Set `lag` for each language that is not published, so that nobody has to keep it up.

    Return the layouts, and the sentences that tell the user of this.
    """
    generators = Generators(tree)
    languages_by_file: dict[str, set[str]] = defaultdict(set)
    updated = []
    for layout in layouts:
        if settings_file := _find_settings_without_target(layout, generators):
            _, target = languages_of(layout)
            languages_by_file[settings_file].add(target.name)
            layout = replace(layout, lag=True)
        updated.append(layout)
    remarks = []
    for file, languages in languages_by_file.items():
        names = listing(sorted(languages))
        remarks.append(f"{file} does not publish {names}, so what is missing or stale there is only debt.")
    return updated, remarks


def _find_settings_without_target(layout: Layout, generators: Generators) -> str | None:
    """Return the settings file of a layout's site, if it lists the source language and not the target's."""
    if layout.mode != "translated":
        return None
    site = generators.site_of(layout.source)
    if site is None or site is not generators.site_of(layout.target):
        return None
    source, target = languages_of(layout)
    if _is_listed(source, site.languages) and not _is_listed(target, site.languages):
        return site.settings.paths[0]
    return None


def _is_listed(language: Language, tags: Sequence[str]) -> bool:
    for tag in tags:
        listed = language_for(tag)
        if listed and (listed is language or _differ_by_missing_region(listed, language)):
            return True
    return False


def _differ_by_missing_region(first: Language, second: Language) -> bool:
    """Tell whether two languages are like `pt` and `pt-BR`. Settings and paths often differ in that way."""
    return first.tag.language == second.tag.language and not (first.tag.region and second.tag.region)
