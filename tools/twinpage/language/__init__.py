"""What is particular to each language. A third language is one more file here."""

from twinpage.language.chinese import CHINESE
from twinpage.language.english import ENGLISH
from twinpage.language.model import Language

__all__ = ["CHINESE", "ENGLISH", "LANGUAGES", "Language", "language_of"]

LANGUAGES = (CHINESE, ENGLISH)


def language_of(tag: str) -> Language | None:
    """The language that a tag from a path or the configuration names: `zh-CN`, `zh_cn`, `en`."""
    spelling = tag.lower().replace("_", "-")
    return next((language for language in LANGUAGES if spelling in language.tags), None)
