"""Tell banners and language-switch lines from the blocks near the top of a page."""

import re
from collections.abc import Sequence

from twinpage.language import LANGUAGES
from twinpage.markdown.blocks import Block, Kind, Notice

GENERATED_MARK = "<!-- twinpage: generated -->"
"""Makes a banner of any wording known as one."""

_BANNER_REACH = 4
_SWITCH_REACH = 12
_LONGEST = 600
_GENERATED = [re.compile(language.generated_banner) for language in LANGUAGES]
_SOURCE = [re.compile(language.source_banner) for language in LANGUAGES]
_LABELS = sorted({label for language in LANGUAGES for label in language.labels}, key=len, reverse=True)
_LABEL = re.compile("|".join(map(re.escape, _LABELS)))
_SEPARATOR = re.compile(r"[|｜/·•]| - ")
_CAPTION = re.compile(r"^[^:：]{0,20}(?:languages?|translations?|read (?:this )?in|语言|版本)\s?[:：]")
_NAMES = "|".join(re.escape(name) for language in LANGUAGES for name in language.names.values())
_NAMES_A_TWIN = re.compile(rf"(?i){_NAMES}|source of truth|\.(?:md|markdown)")
_SENTENCE_END = re.compile(r"[。！？]|[.!?](?:\s|$)")
_ABOUT_UPKEEP = re.compile(r"(?i)edit|modif|generat|translat|source|overwrit|编辑|修改|生成|翻译|源文件|覆盖")


def separate(blocks: Sequence[Block]) -> tuple[tuple[Block, ...], tuple[tuple[Notice, Block], ...], bool]:
    """The real blocks, the notices, and whether the page says that it is generated."""
    kept: list[Block] = []
    notices: list[tuple[Notice, Block]] = []
    generated = False
    position = 0
    for block in blocks:
        if position >= _SWITCH_REACH:
            break
        notice = None
        if block.kind in (Kind.PARAGRAPH, Kind.HTML):
            if _is_switch(block):
                notice = Notice.SWITCH
            elif position < _BANNER_REACH:
                said, alone = _banner(block)
                generated |= said is Notice.GENERATED
                notice = said if alone else None
        if notice:
            notices.append((notice, block))
        else:
            kept.append(block)
            position += block.kind is not Kind.META
    return (*kept, *blocks[len(kept) + len(notices) :]), tuple(notices), generated


def _banner(block: Block) -> tuple[Notice | None, bool]:
    """What the block says of the page, and whether it says nothing else."""
    if block.source.endswith(GENERATED_MARK):
        return Notice.GENERATED, True
    comment = block.label == "comment"
    text = " ".join(block.source[4:-3].split()) if comment else block.text
    if len(text) > _LONGEST:
        return None, False
    if any(pattern.search(text) for pattern in _GENERATED):
        notice = Notice.GENERATED
    elif any(pattern.search(text) for pattern in _SOURCE):
        notice = Notice.SOURCE
    else:
        return None, False
    # "The schema is generated from the models; do not edit it" is about something else.
    if not comment and not _NAMES_A_TWIN.search(block.source):
        return None, False
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    return notice, comment or all(_ABOUT_UPKEEP.search(sentence) for sentence in sentences)


def _is_switch(block: Block) -> bool:
    """Names of languages, at least one of them a link, with at most a caption before them."""
    if not block.links or block.code or len(block.text) > 200 or any(link.image for link in block.links):
        return False
    text = _CAPTION.sub("", block.text.lower())
    if not _LABEL.search(text):
        return False
    others = [part for part in _SEPARATOR.split(_LABEL.sub("", text)) if any(map(str.isalnum, part))]
    if not others:
        return True
    # Languages that twinpage does not know may stand beside two that it does.
    known = sum(part.strip() in _LABELS for part in _SEPARATOR.split(text))
    return known >= 2 and all(len(part.split()) <= 3 and len(part) <= 24 for part in others)
