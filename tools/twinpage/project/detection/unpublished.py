"""The languages that a project has pages in, and that its site does not publish."""

from collections.abc import Sequence
from dataclasses import replace

from twinpage.generators import Generators
from twinpage.language import Language, language_for
from twinpage.messages.wording import listing
from twinpage.project.config import Layout
from twinpage.project.discovery import languages_of
from twinpage.project.tree import Tree


def with_unpublished_lagging(layouts: Sequence[Layout], tree: Tree) -> tuple[tuple[Layout, ...], list[str]]:
    """Set `lag` for each such language, so that nobody has to keep it up. Also return a sentence on that."""
    generators = Generators(tree)
    names: dict[str, set[str]] = {}
    decided = []
    for layout in layouts:
        source, target = languages_of(layout)
        site = generators.site_of(layout.source) if layout.mode == "translated" else None
        tags = site.languages if site and site is generators.site_of(layout.target) else ()
        if site and _is_listed(source, tags) and not _is_listed(target, tags):
            names.setdefault(site.settings.paths[0], set()).add(target.name)
            layout = replace(layout, lag=True)
        decided.append(layout)
    remarks = [
        f"{file} does not publish {listing(sorted(each))}, so what is missing or stale there is only debt."
        for file, each in names.items()
    ]
    return tuple(decided), remarks


def _is_listed(language: Language, tags: Sequence[str]) -> bool:
    """Settings and paths may spell a language with and without its region."""
    listed = filter(None, map(language_for, tags))
    return any(each is language or _is_variant(each, language) for each in listed)


def _is_variant(one: Language, other: Language) -> bool:
    return one.tag.language == other.tag.language and not (one.tag.region and other.tag.region)
