"""Compare the HTML tags of a block with those of its source.

Each tag is reduced to a *signature*, which leaves out the values that may be translated:
`<img src="a.png" alt="A cat" width="20">` becomes `<img alt src width=20>`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.check.rules.markup.reading import BlockMarkup, Flaw
from twinpage.links.addresses import normalize_address
from twinpage.links.relative import resolve
from twinpage.markdown.blocks import Role
from twinpage.markdown.elements.html import ADDRESS_NAMES, TAG
from twinpage.markdown.extensions.syntax import role_of
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

COMMENT = lazy_regex(r"(?s)<!--(?:-?>|.*?--!?>)")
_MARK_COMMENT = lazy_regex(r"<!--\s*twinpage: \w+\s*-->")
_SCRIPT = lazy_regex(r"(?is)<(script|style)\b.*?(?:</\1|\Z)")
_OTHER_MARKUP = lazy_regex(r"<!--|<[!?/A-Za-z]")
"""What else a browser takes for markup: a comment, a declaration, or a tag that never ends."""
_ATTRIBUTE = lazy_regex(r"""([^\s"'<>/=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_ACTIVE_ATTRIBUTE = lazy_regex(r"on\w+|style|src\w*|href|data|\w*action|id|name")
"""An attribute that does something, whatever its value looks like."""
_ATTRIBUTE_LIST = lazy_regex(r"\{[^{}]*?(?<![\w-])(on[a-z]+|style|href|src)\s*=[^{}]*\}", re.IGNORECASE)
"""Active attributes in braces, as in `{: onclick="…"}`, which some generators add to the element before."""
_TOOLTIP = lazy_regex(r'(?<= title=")[^"]*|(?<= alt=")[^"]*')
_RUNS_CODE = lazy_regex(r"<(?:script|iframe|object|embed)\b|[ {]on[a-z]+\s*=", re.IGNORECASE)
_COMPONENT = lazy_regex(
    r"""
      </([A-Z]+[a-z]\w*)>                           # </Card>
    | <([A-Z]+[a-z]\w*) (?:\s[^<>]*=|[^<>]*/>)      # <Card title=… or <Card />, but not List<Item>
    """,
    re.VERBOSE,
)
_OPTIONAL_TAG = lazy_regex(r"</?(?:br|wbr|b|i|em|strong|code|kbd)>")
"""A tag that a translation may do without."""
_EMPHASIS_TAGS = ("<b>", "</b>", "<i>", "</i>", "<em>", "</em>", "<strong>", "</strong>")
_LINK_ATTRIBUTES = {("a", "href"), ("img", "src")}
"""The `link` rule compares these addresses."""


def may_differ(source: str, target: str) -> bool:
    """Say whether two blocks' Markdown may hold other tags. This spares most blocks a second parse."""
    if "{" in target and _ATTRIBUTE_LIST.search(target):
        return True
    if "<" not in source and "<" not in target:
        return False
    if _SCRIPT.search(target) or any(source.count(sign) != target.count(sign) for sign in ("<", "\\<", "`<")):
        return True
    return _sort_tags_without_tooltips(source) != _sort_tags_without_tooltips(target)


def compare_tags(source: BlockMarkup, target: BlockMarkup, pair: Pair) -> tuple[list[str], list[str]]:
    """Return the signatures of the markup that the target leaves out, and of that which it adds."""
    text_attributes = _find_text_attributes(source.html) | _find_text_attributes(target.html)
    source_tags = Counter(_list_signatures(source, text_attributes, pair))
    target_tags = Counter(_list_signatures(target, text_attributes, pair))
    may_add = set(filter(_OPTIONAL_TAG.fullmatch, source_tags))
    if target.emphases < source.emphases:
        may_add.update(_EMPHASIS_TAGS)  # between Chinese letters, a tag is often the only way to emphasise
    lost = [tag for tag in source_tags - target_tags if not _OPTIONAL_TAG.fullmatch(tag)]
    added = [tag for tag in target_tags - source_tags if tag not in may_add]
    return lost, added


def describe_addition(lost: Sequence[str], added: Sequence[str]) -> Flaw:
    """Describe the gravest of the added tags. That is one which runs code, unless the source had one."""
    tag, kind = added[0], MarkupKinds.TAGS
    scripts = list(filter(_RUNS_CODE.search, added))
    if scripts and not any(map(_RUNS_CODE.search, lost)):
        tag, kind = scripts[0], MarkupKinds.COMPONENT
    return Flaw("adds markup that the {source} lacks", tag, kind, instead_of=_find_namesake(tag, lost))


def find_changed_component(source: BlockMarkup, lost: Sequence[str], added: Sequence[str]) -> Flaw | None:
    """Find a Vue or React component among the lost tags. In a `.md` page it reads as HTML, but it is code."""
    components = {(closed or opened).lower() for closed, opened in _COMPONENT.findall(source.html)}
    component = next((tag for tag in lost if _name_in_signature(tag) in components), None)
    if component is None:
        return None
    if changed := _find_namesake(component, added):
        return Flaw(
            "changes a component of the {source}", changed, MarkupKinds.COMPONENT, instead_of=component
        )
    return Flaw("leaves out markup of the {source}", component, MarkupKinds.COMPONENT)


def name_of(tag: re.Match[str]) -> str:
    """Return the name of a match of `TAG`, in lower case."""
    return tag[1].lower()


def _sort_tags_without_tooltips(markdown: str) -> list[str]:
    return sorted(tag[0] for tag in TAG.finditer(_TOOLTIP.sub("", markdown)))


def _find_namesake(signature: str, others: Sequence[str]) -> str:
    """Return the first of the other signatures that has the same name, or ""."""
    name = _name_in_signature(signature)
    return next((other for other in others if _name_in_signature(other) == name), "")


def _name_in_signature(signature: str) -> str:
    return re.split("[ >]", signature.lstrip("</"))[0]


def _read_attributes(tag: re.Match[str]) -> Iterator[tuple[str, str]]:
    after_name = tag.end(1) - tag.start()
    for key, value in _ATTRIBUTE.findall(tag[0], after_name):
        yield key.lower(), " ".join(value.strip("\"'").split())


def _find_text_attributes(html: str) -> set[str]:
    """Return the names of the attributes that hold text for people."""
    names = set()
    for tag in TAG.finditer(html):
        for key, value in _read_attributes(tag):
            holds_words = Role.WORDS in (role_of(key, ""), role_of(key, value))
            if holds_words and not _ACTIVE_ATTRIBUTE.fullmatch(key):
                names.add(key)
    return names


def _list_signatures(markup: BlockMarkup, text_attributes: set[str], pair: Pair) -> list[str]:
    """List all the markup: scripts whole, tags by their signatures, and anything else by its opening."""
    html = COMMENT.sub("<!-- -->", _MARK_COMMENT.sub("", markup.html))
    signatures = [" ".join(script[0].split()) for script in _SCRIPT.finditer(html)]
    signatures += [_build_signature(tag, text_attributes, pair) for tag in TAG.finditer(html)]
    signatures += _OTHER_MARKUP.findall(TAG.sub("", html))
    signatures += [attributes[0] for attributes in _ATTRIBUTE_LIST.finditer(markup.text)]
    return signatures


def _build_signature(tag: re.Match[str], text_attributes: set[str], pair: Pair) -> str:
    name = name_of(tag)
    attributes = []
    for key, value in _read_attributes(tag):
        if key in text_attributes or (name, key) in _LINK_ATTRIBUTES:
            value = ""
        elif key == "class":
            value = " ".join(sorted(value.split()))
        elif key in ADDRESS_NAMES.split("|"):
            is_relative = resolve("", value)  # such an address changes with the page's folder
            value = "" if is_relative else normalize_address(value, pair)
        attributes.append(f"{key}={value}" if value else key)
    opening = "</" if tag[0].startswith("</") else "<"
    return opening + " ".join([name, *sorted(attributes)]) + ">"
