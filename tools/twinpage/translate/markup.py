"""What an answer does to the HTML, footnotes and attributes of its source."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from twinpage.markdown.html import TAG
from twinpage.markdown.inline import events_of

_ATTRIBUTE = re.compile(r"""([^\s"'<>/=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_FOR_PEOPLE = {"alt", "title", "label", "aria-label", "placeholder", "summary", "description", "caption"}
_WORDED = re.compile(r"""\s([\w-]++)=["'][ !#-&(-~]*+[^\0-\x7f]""")
"""A component's own attribute whose value is not ASCII holds words too."""
_ACTIVE = re.compile(r"(?i)on\w+|style|src\w*|href|data|\w*action|id|name")
_ADDRESSES = {"href", "src"}
_SCRIPT = re.compile(r"(?is)<(script|style)\b.*?(?:</\1|\Z)")
_ATTRIBUTE_LIST = re.compile(r"\{[^{}]*?(?<![\w-])(on[a-z]+|style|href|src)\s*=[^{}]*\}", re.IGNORECASE)
_OPTIONAL = re.compile(r"</?(?:br|wbr|b|i|em|strong|code|kbd)>")
"""Tags that a translation may do without."""


def markup_problems(source: str, answer: str) -> Iterator[str]:
    """Both texts are pages that hold one block."""
    worded = {key.lower() for key in _WORDED.findall(source) if not _ACTIVE.fullmatch(key)}
    ours, theirs = (Counter(_markup(page, _FOR_PEOPLE | worded)) for page in (source, answer))
    added = [mark for mark in theirs - ours if mark not in ours or not _OPTIONAL.fullmatch(mark)]
    lost = [mark for mark in ours - theirs if not _OPTIONAL.fullmatch(mark)]
    if added:
        yield f"the answer adds markup that the source lacks: {added[0][:80]}"
    elif lost:
        yield f"the answer leaves out markup of the source: {lost[0][:80]}"


def _markup(page: str, translatable: set[str]) -> Iterator[str]:
    html: list[str] = []
    text: list[str] = []
    event: Any
    for event, _ in events_of(page, merge_text=True):
        if isinstance(event, dict):
            html.append(event.get("Html") or event.get("InlineHtml") or "")
            text.append(event.get("Text", ""))
            if "FootnoteReference" in event:
                yield f"[^{event['FootnoteReference']}]"
    whole = "".join(html)
    yield from (" ".join(script[0].split()) for script in _SCRIPT.finditer(whole))
    yield from (_signature(tag, translatable) for tag in TAG.finditer(whole))
    # What is left that a browser would take for a tag: comments, declarations, a tag never closed.
    yield from re.findall(r"<!--|<[!?/A-Za-z]", TAG.sub("", whole))
    if not page.startswith(("```", "~~~", "    ")):
        yield from (match[0] for match in _ATTRIBUTE_LIST.finditer("".join(text)))


def _signature(tag: re.Match[str], translatable: set[str]) -> str:
    """A tag without the values that may be translated. Addresses are checked as links."""
    name = tag[1].lower()
    attributes = []
    for key, value in _ATTRIBUTE.findall(tag[0], tag.end(1) - tag.start()):
        key = key.lower()
        free = key in translatable or (key in _ADDRESSES and name in ("a", "img"))
        attributes.append(key if free or not value else f"{key}={value.strip(chr(34) + chr(39))}")
    return f"<{'/' * tag[0].startswith('</')}{' '.join([name, *sorted(attributes)])}>"
