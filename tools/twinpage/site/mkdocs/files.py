"""Give MkDocs the pages of one language. Nothing moves on disk."""

import posixpath

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel

from twinpage.language import Language
from twinpage.markdown.encoding import decode
from twinpage.site.model.paths import SitePage
from twinpage.site.model.site import Site


class PageFile(File):
    """A page at its address in the site. It keeps its real name, so that warnings name a real file."""

    def __init__(
        self, site: Site, entry: SitePage, reader: Language, found: File | None, config: MkDocsConfig
    ):
        path = entry.file_for(reader)
        super().__init__(
            posixpath.relpath(path, site.docs) if path else entry.key,
            config.docs_dir if path else None,
            config.site_dir,
            config.use_directory_urls,
            dest_uri=site.addresses.output(entry.key, reader),
            inclusion=found.inclusion if found else InclusionLevel.NOT_IN_NAV,
        )
        self.entry = entry
        self._encoding = site.project.encoding_of(path or "")
        self.is_draft = self.inclusion is InclusionLevel.DRAFT
        self.is_listed = not found or found.inclusion.value > InclusionLevel.NOT_IN_NAV.value
        self.name = posixpath.basename(entry.key).removesuffix(".md")
        self.text = ""
        """The file as it was read."""
        if found and found.abs_src_path:  # another plugin may have made it
            self.abs_src_path = found.abs_src_path
        elif found or not path:
            self.content_bytes = found.content_bytes if found else b""

    def is_documentation_page(self) -> bool:
        return True  # also for `.mdx`, which MkDocs would copy as it is

    @property
    def content_string(self) -> str:
        self.text = decode(self.content_bytes, self._encoding)[0]
        # Without the blank line, MkDocs takes an opening such as "Note: …" for metadata, and drops it.
        return self.text if self.text.startswith("---") else f"\n{self.text}"

    @content_string.setter
    def content_string(self, value: str) -> None:
        self.content_bytes = value.encode()
