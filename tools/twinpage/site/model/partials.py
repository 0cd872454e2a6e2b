"""Find the Markdown files that are only parts of other pages."""

from collections.abc import Collection, Iterator

from twinpage.links.resolver import locate
from twinpage.markdown.dialects import esm
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.includes import IncludedFiles

_END_OF_MARKDOWN_IMPORT = lazy_regex(rb"""\.mdx?["']""")


def find_partials(project: Project, paths: Collection[str]) -> set[str]:
    """Return the files that these pages import, in every language, unless one of the pages links there."""
    get_source = project.pages.source_of
    imported_sources: set[str] = set()
    for path in paths:
        imported_sources.update(map(get_source, _find_imported_files(project, path)))
    if not imported_sources:
        return set()
    for path in paths:
        for linked in _find_linked_files(project, path):
            if get_source(linked) != get_source(path):
                imported_sources.discard(get_source(linked))
    return {path for path in paths if get_source(path) in imported_sources}


def _find_imported_files(project: Project, path: str) -> Iterator[str]:
    data = project.pages.data(path)
    if b"import" not in data or not _END_OF_MARKDOWN_IMPORT.search(data):  # spares parsing most pages
        return
    document = project.pages.document(path)
    if not document:
        return
    included_files = IncludedFiles(project.tree, project.config.encodings)
    for name in esm.imported_pages(document.blocks).values():
        imported = included_files.locate(name, path)
        if imported and imported != path:
            yield imported


def _find_linked_files(project: Project, path: str) -> Iterator[str]:
    document = project.pages.document(path)
    if not document:
        return
    for block in document.blocks:
        for link in block.links:
            if not link.url.startswith("#") and (target := locate(project.pages, path, link.url)):
                yield target.path
