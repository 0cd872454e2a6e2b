"""Find the language tag in the name of a folder or a file, as in `zh-CN`, `guide_en` or `index.ja.md`."""

import posixpath
from functools import cache, lru_cache
from typing import NamedTuple

from twinpage.language import Language, language_for, tagged_language
from twinpage.language.tags import common_languages
from twinpage.runtime.regex import lazy_regex

_WORD = lazy_regex(r"[^._ -]+")
_MOST_WORDS_IN_A_TAG = 3  # zh-Hant-TW
_UNMISTAKABLE_TAG = lazy_regex(r"(?i)zh|cn|tw|en|ja|jp|ko|kr|ru|es|fr|de|pt|.+[-_].+")


class LanguageAffix(NamedTuple):
    """A tag, and how it is joined to the rest of a name. `guide_en` has the tag `en` and the suffix `_en`."""

    language: Language
    tag: str = ""
    """As the name spells it, or "" for a name that has no tag."""
    prefix: str = ""
    suffix: str = ""

    @property
    def is_ambiguous(self) -> bool:
        """Whether the tag may well mean something else, as `id`, `it` and `cs` do."""
        return not _UNMISTAKABLE_TAG.fullmatch(self.tag)

    @property
    def is_attachable(self) -> bool:
        """Whether a pattern can add it to any name, as `*_en` does. A whole name, or its middle, cannot."""
        return bool(self.prefix or self.suffix) or not self.tag


class TaggedName(NamedTuple):
    """A name or a path, taken apart."""

    plain: str
    """What is left without the tag."""
    affix: LanguageAffix


@lru_cache(4096)
def parse_name(name: str) -> TaggedName | None:
    """Split the language tag from a name, or return None if it has none. The last and longest tag wins."""
    words = list(_WORD.finditer(name))
    for last in reversed(range(len(words))):
        for first in range(max(last + 1 - _MOST_WORDS_IN_A_TAG, 0), last + 1):
            start = words[first].start()
            end = words[last].end()
            language = _find_language(name[start:end])
            if language is None:
                continue
            affix = LanguageAffix(language, name[start:end])
            if first == 0 and end == len(name):  # en
                return TaggedName("", affix)
            if end == len(name):  # guide_en
                return TaggedName(name[: start - 1], affix._replace(suffix=name[start - 1 :]))
            if start == 0:  # en_guide
                return TaggedName(name[end + 1 :], affix._replace(prefix=name[: end + 1]))
            return TaggedName(name[: start - 1] + name[end:], affix)  # guide_en_v2
    return None


def parse_file_name(path: str) -> TaggedName | None:
    """Split the language tag from a file's name. The plain path keeps the folder and the ending."""
    folder, slash, name = path.rpartition("/")
    stem, ending = posixpath.splitext(name)
    tagged = parse_name(stem)
    if tagged is None:
        return None
    return TaggedName(folder + slash + tagged.plain + ending, tagged.affix)


def _find_language(word: str) -> Language | None:
    code = _codes_by_name().get(word.lower())
    return language_for(code) if code else tagged_language(word)


@cache
def _codes_by_name() -> dict[str, str]:
    """Return the words that people put in the place of a tag, as in `doc_ch/` and `README_Chinese.md`."""
    codes = {}
    for code, facts in common_languages().items():
        codes[facts.name.lower()] = code
        codes[facts.own_name.lower()] = code
    return codes | {"ch": "zh-CN", "中文": "zh-CN", "br": "pt-BR"}
