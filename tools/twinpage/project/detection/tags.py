"""Language tags in the names of folders and files."""

import posixpath
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from twinpage.language import Language, language_for, tagged_language
from twinpage.language.tags import common_languages
from twinpage.runtime.regex import lazy_regex

_WORD = lazy_regex(r"[^._ -]+")
_MOST_WORDS = 3  # zh-Hant-TW
_NO_WORD = lazy_regex(r"(?i)zh|cn|tw|en|ja|jp|ko|kr|ru|es|fr|de|pt|.+[-_].+")


class LanguageAffix(NamedTuple):
    """A tag, and how it is joined to the rest of a name. `guide_en` has the tag `en` and the suffix `_en`."""

    language: Language
    tag: str = ""
    """As the name spells it. A name with no tag has an empty mark."""
    prefix: str = ""
    suffix: str = ""

    @property
    def is_ambiguous(self) -> bool:
        """Whether the tag may well mean something else, as `id`, `it` and `cs` do."""
        return not _NO_WORD.fullmatch(self.tag)

    @property
    def is_affix(self) -> bool:
        """Whether it stands at one end of a longer name, where a pattern can add it to any name."""
        return bool(self.prefix or self.suffix) or not self.tag


@lru_cache(4096)
def marks_in(name: str) -> tuple[tuple[str, LanguageAffix], ...]:
    """The last and longest tag in a name, if any, with the name that is left."""
    return tuple(_marks(name))


def file_marks(path: str) -> Iterator[tuple[str, LanguageAffix]]:
    """The same for a file's name, with the path that is left."""
    folder, slash, name = path.rpartition("/")
    stem, ending = posixpath.splitext(name)
    return ((folder + slash + rest + ending, mark) for rest, mark in marks_in(stem))


def _language(word: str) -> Language | None:
    code = _names().get(word.lower())
    return language_for(code) if code else tagged_language(word)


@cache
def _names() -> dict[str, str]:
    """Words that people put in the place of a tag, as in `doc_ch/` and `README_Chinese.md`."""
    names = {
        name.lower(): code
        for code, facts in common_languages().items()
        for name in (facts.name, facts.own_name)
    }
    return names | {"ch": "zh-CN", "中文": "zh-CN"}


def _marks(name: str) -> Iterator[tuple[str, LanguageAffix]]:
    words = list(_WORD.finditer(name))
    last = len(words)
    while last:
        for first in range(max(last - _MOST_WORDS, 0), last):
            start, end = words[first].start(), words[last - 1].end()
            if language := _language(tag := name[start:end]):
                break
        else:
            last -= 1
            continue
        if first == 0 and end == len(name):
            yield "", LanguageAffix(language, tag)
        elif end == len(name):
            yield name[: start - 1], LanguageAffix(language, tag, suffix=name[start - 1 :])
        elif start == 0:
            yield name[end + 1 :], LanguageAffix(language, tag, prefix=name[: end + 1])
        else:
            yield name[: start - 1] + name[end:], LanguageAffix(language, tag)
        return
