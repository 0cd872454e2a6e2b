"""Turn a file's path into the key of its page.

A page is known by its key: its path in the docs folder with the language taken out. So
`docs/research/zh-CN/x.md`, `docs/en/research/x.md` and `docs/research/x.zh.md` are all `research/x.md`.
"""

import posixpath
import re
from functools import cache
from typing import NamedTuple

from twinpage.language import Language, language_of
from twinpage.project.pairs import Pair

HOME = "index.md"
"""The key of the home page, and the name of every folder's index."""
NESTED_HOME = "home/index.md"
"""Stands in for a missing `index.md`, since a nested layout has no place for a pair at the top."""
README = "readme.md"
"""The name of a README that is not the index of its folder."""
STATUS = "translation-status.md"


class SplitPath(NamedTuple):
    """A path without the folder or suffix that names its language, and that language."""

    path: str
    language: Language | None


def split_language(path: str, languages: tuple[Language, ...]) -> SplitPath:
    """Take the language out of a path: `docs/zh/x.md` and `docs/x.zh.md` are `docs/x.md` in Chinese."""
    parts = path.split("/")
    *folders, name = parts
    for depth, folder in enumerate(folders):
        if language := language_of(folder, languages):
            return SplitPath("/".join(_drop_language_folder(parts, depth)), language)
    suffix_pattern = _compile_language_suffix(languages)
    suffix = suffix_pattern.search(name)
    if suffix and suffix[0].startswith("."):  # outside a pair, `setup-cn.md` may be about China
        plain_name = suffix_pattern.sub("", name)
        return SplitPath("/".join([*folders, plain_name]), language_of(suffix[1], languages))
    return SplitPath(path, None)


def find_shared_path(pair: Pair) -> str:
    """Return what the two paths of a pair have in common, whatever their languages are called."""
    source_parts = pair.source.split("/")
    target_parts = pair.target.split("/")
    if len(source_parts) != len(target_parts):  # only the longer one has a folder for its language
        return pair.source if len(source_parts) < len(target_parts) else pair.target
    shared = list(target_parts)
    if source_parts[-1] != target_parts[-1]:
        suffix_pattern = _compile_language_suffix(pair.languages)
        plain_names = [suffix_pattern.sub("", name) for name in (target_parts[-1], source_parts[-1])]
        shared[-1] = min(plain_names, key=len)
    for depth in reversed(range(len(source_parts) - 1)):
        if source_parts[depth] != shared[depth]:
            shared = _drop_language_folder(shared, depth)
    return "/".join(shared)


def make_key(path: str, docs_folder: str, languages: tuple[Language, ...]) -> str:
    """Return the key for a path whose language has already been taken out."""
    docs_prefix = split_language(f"{docs_folder}/", languages).path
    folder, name = posixpath.split(path.removeprefix(docs_prefix))
    stem, _ = posixpath.splitext(name)
    if stem in ("README", "_index"):
        # The repository's own README is not the home page of its docs folder.
        is_outside_docs = not path.startswith(docs_prefix)
        stem = "readme" if is_outside_docs and not folder else "index"
    return posixpath.join(folder, f"{stem}.md")


def is_readme(path: str) -> bool:
    """Return whether a file is a README, in any language."""
    return posixpath.basename(path).startswith("README")


def is_index(key: str) -> bool:
    """Return whether a page is the index of its folder, or the home page."""
    return posixpath.basename(key) == HOME


@cache
def _compile_language_suffix(languages: tuple[Language, ...]) -> re.Pattern[str]:
    """Return a pattern for the `.zh` of `x.zh.md`, or the `_zh_CN` of `x_zh_CN.md`."""
    spellings = []
    for language in languages:
        spellings += [tag.replace("-", "[-_]") for tag in language.tags]
    return re.compile(rf"(?i)(?<=.)[._-]({'|'.join(spellings)})(?=\.\w+$)")


def _drop_language_folder(parts: list[str], depth: int) -> list[str]:
    """Drop the folder at `depth`, and with it the `docs` of a project that keeps one site a language."""
    has_own_docs = parts[depth + 1] == "docs" and depth + 2 < len(parts)
    dropped = 2 if has_own_docs else 1
    return parts[:depth] + parts[depth + dropped :]
