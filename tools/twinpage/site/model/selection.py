"""Decide which files are pages of the site, and what language each is in."""

import re
from collections.abc import Iterable, Set

from twinpage.language import Language, likeliest_language
from twinpage.markdown.blocks import Kind
from twinpage.messages.errors import Unreadable
from twinpage.project.patterns import Pattern, is_markdown
from twinpage.project.project import Project

_MKDOCS_ENDINGS = (".mdown", ".mkdn", ".mkd")
"""MkDocs takes these for Markdown too."""


def is_page_file(path: str) -> bool:
    """Return whether a file's name makes it a page."""
    return is_markdown(path) or path.endswith(_MKDOCS_ENDINGS)


def find_publishing_problem(project: Project, path: str) -> Unreadable | None:
    """Return why a file may not be published: it is behind a forbidden link, or is a page but no text."""
    try:
        project.tree.follow(path)
        if is_page_file(path):
            project.text(path)
    except Unreadable as error:
        return error
    return None


def find_extra_files(project: Project, docs_pages: Set[str], include: Iterable[str]) -> set[str]:
    """Return the files that a site takes wherever they are: the changelog, `include`, and all twins."""
    changelog = (project.config.changelog or "CHANGELOG.md").replace("{series}", "*")
    included: set[str] = set()
    for pattern in (changelog, *include):
        included.update(path for path, _ in Pattern(pattern).find(project.tree.paths))
    twins: set[str] = set()
    for path in included.union(docs_pages):
        if page := project.pages.page_of(path):
            twins.update(page.languages)
    return {path for path in included | twins if path in project.tree.paths}


def detect_language(project: Project, languages: tuple[Language, ...], path: str) -> Language:
    """Return which of the languages a file is written in, going by its script first."""
    document = project.pages.document(path)
    if document is None:
        return languages[0]
    prose = "".join(block.text for block in document.blocks if block.kind is not Kind.CODE)
    by_script = [language for language in languages if _has_script_of(language, prose)]
    latin = [language for language in languages if language.latin]
    candidates = by_script or latin or languages
    if len(candidates) > 1:
        likeliest = likeliest_language(document.text)
        if likeliest and likeliest in candidates:
            return likeliest
    return candidates[0]


def _has_script_of(language: Language, text: str) -> bool:
    """Return whether over a tenth of the text is in the script of a language that does not use Latin."""
    return not language.latin and len(re.findall(language.letter_pattern, text)) > len(text) / 10
