"""The entry point that MkDocs loads. Its address is public, and so stays here."""

from twinpage.site.mkdocs.plugin import TwinpagePlugin

__all__ = ["TwinpagePlugin"]
