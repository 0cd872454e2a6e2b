"""Give MkDocs the pages of one language. Nothing moves on disk."""

import posixpath
from collections.abc import Mapping

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from twinpage.language import Language
from twinpage.markdown.encoding import decode
from twinpage.project.patterns import is_markdown
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site


class PageFile(File):
    """A page at its address in the site. It keeps its real name, so that warnings name a real file."""

    def __init__(
        self, site: Site, site_page: SitePage, reader: Language, original: File | None, config: MkDocsConfig
    ) -> None:
        """`original` is the file as MkDocs found it. A page outside the docs folder has none."""
        path = site_page.choose_file(reader)
        super().__init__(
            path=posixpath.relpath(path, site.docs_folder) if path else site_page.key,
            src_dir=config.docs_dir if path else None,
            dest_dir=config.site_dir,
            use_directory_urls=config.use_directory_urls,
            dest_uri=site.addresses.get_output_path(site_page.key, reader),
            inclusion=original.inclusion if original else InclusionLevel.NOT_IN_NAV,
        )
        self.site_page = site_page
        self._encoding = site.project.encoding_of(path or "")
        self.is_draft = self.inclusion is InclusionLevel.DRAFT
        self.is_in_menu = not original or original.inclusion.value > InclusionLevel.NOT_IN_NAV.value
        self.name = posixpath.basename(site_page.key).removesuffix(".md")
        self.text = ""
        """The file as it was read."""
        if original and original.abs_src_path:
            self.abs_src_path = original.abs_src_path
        elif original:  # another plugin made it in memory
            self.content_bytes = original.content_bytes
        elif not path:  # the site generates it
            self.content_bytes = b""

    def is_documentation_page(self) -> bool:
        """Say yes for `.mdx` too, which MkDocs would copy as it is."""
        return True

    @property
    def content_string(self) -> str:
        self.text, _ = decode(self.content_bytes, self._encoding)
        # Without the blank line, MkDocs takes an opening such as "Note: …" for metadata, and drops it.
        return self.text if self.text.startswith("---") else f"\n{self.text}"

    @content_string.setter
    def content_string(self, value: str) -> None:
        self.content_bytes = value.encode()


def find_published_files(files: Files, docs_folder: str, config: MkDocsConfig) -> dict[str, File]:
    """Return the files of the docs folder that MkDocs would publish, by their path in the project."""
    published = {}
    for file in files:
        if file.inclusion is not InclusionLevel.EXCLUDED and file.src_dir not in config.theme.dirs:
            published[f"{docs_folder}/{file.src_uri}"] = file
    return published


def build_page_files(
    site: Site, reader: Language, published: Mapping[str, File], config: MkDocsConfig
) -> dict[str, PageFile]:
    """Return the file of each page in the reader's edition, by key."""
    page_files = {}
    for key, site_page in site.pages.items():
        original = published.get(site_page.choose_file(reader) or "")
        page_files[key] = PageFile(site, site_page, reader, original, config)
    return page_files


def list_assets(files: Files, site: Site, published: Mapping[str, File]) -> list[File]:
    """Return the files that are copied as they are: all but the pages and any other Markdown."""
    page_files = {file for path, file in published.items() if path in site.files}
    assets = []
    for file in files:
        if not (file in page_files or file.is_documentation_page() or is_markdown(file.src_uri)):
            assets.append(file)
    return assets
