"""Tell from the file names how a repository with no configuration keeps its two languages."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Set
from dataclasses import replace

from twinpage.language import CHINESE, ENGLISH, Language, language_of
from twinpage.project.config import Layout
from twinpage.project.discovery import kind_of
from twinpage.project.patterns import is_markdown

IsChinese = Callable[[str], bool]

_TAGS = "|".join(tag.replace("-", "[-_]") for tag in (*CHINESE.tags, *ENGLISH.tags))
_SUFFIXED = re.compile(rf"(?i)(?P<stem>.*?[^/])(?P<suffix>[._-](?:{_TAGS}))(?P<ending>\.\w+)")
_OTHER_LANGUAGE = re.compile(
    r"(?i)ar|bn|de|es|fa|fr|hi|id|it|ja|ko|nl|pl|pt|ru|th|tr|uk|vi|zh[-_]hant|[a-z]{2}[-_](?-i:[A-Z]{2})"
    r"|zh[-_](?:tw|hk)|pt[-_]br"
)
_DOCUSAURUS = "docusaurus-plugin-content-docs/current/"


def detect_layouts(paths: Set[str], is_chinese: IsChinese) -> list[Layout]:
    """Layouts with Chinese as the source, and no modes yet. `is_chinese` reads a file that has no tag."""
    pages = sorted(path for path in paths if is_markdown(path))
    layouts = [*_suffix_layouts(pages, paths, is_chinese), *_folder_layouts(pages, paths, is_chinese)]
    layouts.sort(key=lambda layout: "*" in layout.source)  # single files first, since the first match wins
    return layouts


def merge_siblings(layouts: list[Layout]) -> list[Layout]:
    """`docs/a/zh/…` and `docs/b/zh/…` become `docs/*/zh/…`, which also covers folders yet to come."""
    families: dict[tuple[str, str], list[Layout]] = defaultdict(list)
    for layout in layouts:
        families[_any_topic(layout)].append(layout)
    merged = []
    for (source, target), family in families.items():
        first = family[0]
        are_topics = len(family) > 1 or kind_of(first.source, first.target) != "docs"
        if are_topics and all(layout.mode == first.mode for layout in family):
            family = [replace(first, source=source, target=target)]
        merged += family
    return merged


def _any_topic(layout: Layout) -> tuple[str, str]:
    source, target = layout.source.split("/"), layout.target.split("/")
    if len(source) == len(target) >= 5 and source[:-3] == target[:-3] and language_of(source[-3]):
        source[-4] = target[-4] = "*"
    return "/".join(source), "/".join(target)


def _folder_layouts(pages: list[str], paths: Set[str], is_chinese: IsChinese) -> Iterator[Layout]:
    parents: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        parts = page.split("/")
        depth = next((depth for depth, part in enumerate(parts[:-1]) if language_of(part)), None)
        if depth is not None:
            parent = "".join(f"{part}/" for part in parts[:depth])
            parents[parent][parts[depth]].append("/".join(parts[depth + 1 :]))
    for parent, folders in parents.items():
        chinese, english = _fullest(folders, CHINESE), _fullest(folders, ENGLISH)
        tag = chinese or english
        if chinese and english:
            yield _folders(f"{parent}{chinese}/", f"{parent}{english}/")
        elif chinese and any(rest.startswith(_DOCUSAURUS) for rest in folders[tag]):
            yield _folders(f"{parent}{chinese}/{_DOCUSAURUS}", f"{parent.removesuffix('i18n/')}docs/")
        elif untagged := _untagged_layout(parent, tag, folders[tag], paths, is_chinese):
            yield replace(untagged, exclude=_other_languages(parent, untagged, pages))
        elif chinese.lower().startswith("zh"):
            yield _folders(f"{parent}{chinese}/", f"{parent}en/")


def _untagged_layout(
    parent: str, tag: str, rests: list[str], paths: Set[str], is_chinese: IsChinese
) -> Layout | None:
    """One language has a folder, and the other lives beside that folder."""
    shared = [rest for rest in rests if parent + rest in paths]
    tagged_is_chinese = language_of(tag) is CHINESE
    if 2 * len(shared) < len(rests) or is_chinese(parent + shared[len(shared) // 2]) == tagged_is_chinese:
        return None
    common = _common_folder(rests)
    tagged, plain = f"{parent}{tag}/{common}", parent + common
    return _folders(tagged, plain) if tagged_is_chinese else _folders(plain, tagged)


def _other_languages(parent: str, layout: Layout, pages: list[str]) -> tuple[str, ...]:
    if f"{parent}**/*.md" not in (layout.source, layout.target):
        return ()
    folders = {page[len(parent) :].partition("/")[0] for page in pages if page.startswith(parent)}
    others = (name for name in folders if _OTHER_LANGUAGE.fullmatch(name) and not language_of(name))
    return tuple(f"{parent}{name}/**" for name in sorted(others))


def _suffix_layouts(pages: list[str], paths: Set[str], is_chinese: IsChinese) -> Iterator[Layout]:
    groups: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for stem, ending, suffixes in _suffixed_pages(pages, paths, is_chinese):
        source, target = (stem + suffix + ending for suffix in suffixes)
        if kind_of(source, target) == "readme" or ("/" not in stem and "" in suffixes):
            yield Layout(source, target)  # a pattern would also catch LICENSE.md and its like
        else:
            groups[suffixes].append((stem.partition("/")[0] if "" in suffixes else "", stem))
    for (chinese, english), members in groups.items():
        for top in dict.fromkeys(top for top, _ in members):
            folder = _common_folder([stem for other, stem in members if other == top])
            yield Layout(f"{folder}**/*{chinese}.md", f"{folder}**/*{english}.md")


def _suffixed_pages(
    pages: list[str], paths: Set[str], is_chinese: IsChinese
) -> Iterator[tuple[str, str, tuple[str, str]]]:
    """Each page that a suffix marks: its stem, its ending, and the suffixes of its two languages."""
    found: dict[tuple[str, str], dict[Language | None, str]] = defaultdict(dict)
    for match in filter(None, map(_SUFFIXED.fullmatch, pages)):
        found[match["stem"], match["ending"]].setdefault(language_of(match["suffix"][1:]), match["suffix"])
    habits: dict[str, Counter[str]] = defaultdict(Counter)
    lone = []
    for (stem, ending), suffixes in found.items():
        chinese, english = suffixes.get(CHINESE, ""), suffixes.get(ENGLISH, "")
        plain = stem + ending
        if (chinese and english) or (plain in paths and (chinese or is_chinese(plain))):
            habits[chinese][english] += 1
            yield stem, ending, (chinese, english)
        elif chinese:
            lone.append((stem, ending, chinese))
    for stem, ending, chinese in lone:
        if habits[chinese]:
            yield stem, ending, (chinese, habits[chinese].most_common(1)[0][0])
        elif chinese.startswith(".") or stem.lower().endswith("readme"):  # `setup-cn.md` may be about China
            yield stem, ending, (chinese, "")


def _fullest(folders: dict[str, list[str]], language: Language) -> str:
    tags = (tag for tag in folders if language_of(tag) is language)
    return max(tags, key=lambda tag: len(folders[tag]), default="")


def _common_folder(paths: list[str]) -> str:
    """The top folder that holds all these paths, with its slash, or ""."""
    top = posixpath.commonpath([posixpath.dirname(path) for path in paths]).partition("/")[0]
    return f"{top}/" if top else ""


def _folders(source: str, target: str) -> Layout:
    return Layout(f"{source}**/*.md", f"{target}**/*.md")
