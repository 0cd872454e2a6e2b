"""Find the Markdown files that are only parts of other pages."""

from collections.abc import Iterable, Iterator

from twinpage.links.resolver import locate
from twinpage.markdown.dialects import esm
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.includes import IncludedFiles

_MAY_IMPORT = lazy_regex(rb"""\.mdx?["']""")


def partials(project: Project, paths: Iterable[str]) -> set[str]:
    """Return the files that these pages import, in every language, unless one of them links there."""
    pages, paths = project.pages, list(paths)
    imported = {pages.source_of(file) for path in paths for file in _imported_by(project, path)}
    for path in paths if imported else ():
        document = pages.document(path)
        for block in document.blocks if document else ():
            for link in block.links:
                place = None if link.url.startswith("#") else locate(pages, path, link.url)
                if place and pages.source_of(place.path) != pages.source_of(path):
                    imported.discard(pages.source_of(place.path))
    return {path for path in paths if pages.source_of(path) in imported}


def _imported_by(project: Project, path: str) -> Iterator[str]:
    data = project.pages.data(path)
    document = project.pages.document(path) if b"import" in data and _MAY_IMPORT.search(data) else None
    files = IncludedFiles(project.tree, project.config.encodings)
    for name in esm.imported_pages(document.blocks).values() if document else ():
        if (file := files.locate(name, path)) and file != path:
            yield file
