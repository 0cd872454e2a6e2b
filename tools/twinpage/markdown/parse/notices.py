"""Tell banners and language-switch lines from the blocks near the top of a page."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from twinpage.language import CHINESE, ENGLISH, LANGUAGES, Language, load_language_classes
from twinpage.language.tags import common_languages
from twinpage.markdown.blocks import Block, Kind, Notice
from twinpage.runtime.regex import lazy_regex

GENERATED_MARK = "<!-- twinpage: generated -->"
"""Makes a banner of any wording known as one."""

_BANNER_REACH = 4
_SWITCH_REACH = 12
_LONGEST = 600
_SEPARATOR = lazy_regex(r"[|｜/·•]| - ")
_NAMES_A_TWIN = lazy_regex(r"(?i)中文|英文|chinese|english|source of truth|\.(?:md|markdown)")
_SENTENCE_END = lazy_regex(r"[。！？]|[.!?](?:\s|$)")
_REGION = lazy_regex(r" ?[(（][^()（）]{1,20}[)）]")


class _NoticeWording:
    """How notices read in some languages."""

    def __init__(self, languages: Sequence[Language | type[Language]], labels: Iterable[str]) -> None:
        def any_of(field: str) -> list[str]:
            return [pattern for language in languages if (pattern := getattr(language, field))]

        self.generated = list(map(lazy_regex, any_of("generated_banner")))
        self.source = list(map(lazy_regex, any_of("source_banner")))
        self.upkeep = frozenset(" ".join(any_of("upkeep")).split())
        self.caption = lazy_regex(rf"^[^:：]{{0,20}}(?:{'|'.join(any_of('switch_caption'))})\s?[:：]")
        self.labels = frozenset(labels)
        self.label = lazy_regex("|".join(map(re.escape, sorted(self.labels, key=len, reverse=True))))


@cache
def _wording(version_1: bool) -> _NoticeWording:
    if version_1:
        return _NoticeWording(LANGUAGES, [*CHINESE.labels, *ENGLISH.labels, "繁體中文"])
    known = list(load_language_classes().values())
    names = [name.lower() for facts in common_languages().values() for name in (facts.name, facts.own_name)]
    return _NoticeWording(known, [*names, *(label for each in known for label in each.other_labels)])


def split_notices(
    blocks: Sequence[Block], version_1: bool = False
) -> tuple[tuple[Block, ...], tuple[tuple[Notice, Block], ...], bool]:
    """The real blocks, the notices, and whether the page says that it is generated.

    With `version_1`, only Chinese and English notices count, as when records of that version were written.
    """
    kept: list[Block] = []
    notices: list[tuple[Notice, Block]] = []
    generated = False
    position = 0
    for block in blocks:
        if position >= _SWITCH_REACH:
            break
        notice = None
        if block.kind in (Kind.PARAGRAPH, Kind.HTML):
            if _is_switch(block, version_1):
                notice = Notice.SWITCH
            elif position < _BANNER_REACH:
                said, alone = _banner(block, version_1)
                generated |= said is Notice.GENERATED
                notice = said if alone else None
        if notice:
            notices.append((notice, block))
        else:
            kept.append(block)
            position += block.kind is not Kind.META
    return (*kept, *blocks[len(kept) + len(notices) :]), tuple(notices), generated


def speaks_of_upkeep(text: str, version_1: bool = False) -> bool:
    """Whether the text has a word such as "edit" or "generated". One without it holds no banner."""
    return any(map(text.lower().__contains__, _wording(version_1).upkeep))


def _banner(block: Block, version_1: bool) -> tuple[Notice | None, bool]:
    """What the block says of the page, and whether it says nothing else."""
    if block.source.endswith(GENERATED_MARK):
        return Notice.GENERATED, True
    comment = block.label == "comment"
    text = " ".join(block.source[4:-3].split()) if comment else block.text
    # "The schema is generated from the models; do not edit it" is about something else.
    if len(text) > _LONGEST or not (comment or _NAMES_A_TWIN.search(block.source)):
        return None, False
    wording = _wording(version_1)
    if any(pattern.search(text) for pattern in wording.generated):
        notice = Notice.GENERATED
    elif any(pattern.search(text) for pattern in wording.source):
        notice = Notice.SOURCE
    else:
        return None, False
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    return notice, comment or all(speaks_of_upkeep(sentence, version_1) for sentence in sentences)


def _is_switch(block: Block, version_1: bool) -> bool:
    """Names of languages, at least one of them a link, with at most a caption before them."""
    too_long = len(block.text) > (200 if version_1 else _LONGEST)
    if not block.links or block.code or too_long or any(link.image for link in block.links):
        return False
    wording = _wording(version_1)
    text = wording.caption.sub("", block.text.lower())
    if not any(map(text.__contains__, wording.labels)):
        return False
    parts = _SEPARATOR.split(text)
    if not version_1 and len(parts) > 1:  # Português (Brasil)
        parts = [_REGION.sub("", part) for part in parts]
    others = [rest for part in parts if any(map(str.isalnum, rest := wording.label.sub("", part)))]
    # Languages that twinpage does not know may stand beside two that it does.
    known = sum(part.strip() in wording.labels for part in parts)
    return not others or (known >= 2 and all(len(part.split()) <= 3 and len(part) <= 24 for part in others))
