"""The files that are written once, after every language has been built."""

from collections.abc import Sequence

from mkdocs.utils import write_file

from twinpage.site import mermaid
from twinpage.site.html.badges import draw_badges
from twinpage.site.mkdocs.edition import Edition
from twinpage.site.model.links import COPIES_FOLDER
from twinpage.site.model.status import SiteStatus


def write_shared_files(
    site_dir: str, editions: Sequence[Edition], status: SiteStatus, mermaid_script: bytes | None
) -> None:
    """Write the badges, the images from outside the docs folder, the search indexes and Mermaid."""
    files = {path: svg.encode() for path, svg in draw_badges(status).items()}
    for edition in editions:
        for article in edition.articles.values():
            for path, data in article.links.copies.items():
                files[f"{COPIES_FOLDER}/{path}"] = data
        if edition.search_index:
            files[f"{edition.prefix}search/search_index.json"] = edition.search_index.encode()
    if mermaid_script:
        files[mermaid.ADDRESS] = mermaid_script
    for path, data in files.items():
        write_file(data, f"{site_dir}/{path}")
