"""Mermaid diagrams: the labels are human text, and the nodes and arrows are syntax."""

import re

from twinpage.markdown.blocks import Role, Syntax, Value
from twinpage.runtime.regex import lazy_regex

_COMMENT = lazy_regex(r"(?m)^[ \t]*%%(?!\{).*")
_SYNONYM = lazy_regex(r"\b(?:graph|flowchart) +([A-Z]{2})\b")
_QUOTED = r'"([^"]*+)"'
_TITLE = r"^[ \t]*(?:title|accTitle|accDescr|section)\b:?[ \t]*(.+)"
_SETTINGS = r"^[ \t]*(?:style|classDef|class|linkStyle|click|%%\{)\b.*"
_AFTER_COLON = r"(?<!:):(?!:)[ \t]*(.+)"
_NODE = r"(?<=\w)(?:\[[\[(/\\]?|\([(\[]{0,2}|\{\{?|>(?=[^\n\[]*\]))[ \t]*(?:" + _QUOTED + r"|([^\n\])}]+))"
_LABELS = {
    "graph|flowchart": (
        _SETTINGS,
        _NODE,
        rf"\|[ \t]*(?:{_QUOTED}|([^|\n]++))[ \t]*\|",
        r'(?<![-=.<])(?:--|==|-\.)(?![-=.>]|[xo]\s)[ \t]*"?([^\n"]{1,200}?)"?[ \t]*(?=--|==|\.-)',
        r'^[ \t]*subgraph[ \t]++([^\n\["]++)$',
    ),
    "sequenceDiagram": (
        r"^[ \t]*(?:participant|actor)\s.*?\sas[ \t]+(.+)",
        r"^[ \t]*(?:loop|alt|else|opt|par|and|critical|option|break|box)[ \t]+(.+)",
        _AFTER_COLON,
    ),
    "stateDiagram|classDiagram|erDiagram": (_SETTINGS, _AFTER_COLON),
    "gantt|journey": (r"^[ \t]*(?!\w+Format\b)(\w[^:\n]*+)(?=:)",),
    "pie": (r"\btitle[ \t]+(.+)",),
    "timeline|mindmap": (_NODE, r"(?:^[ \t]++|:[ \t]*+)(\w[^:\n(\[{]*+)(?![(\[{])"),
}
_NAME = lazy_regex(r"\w+")


def read_diagram(code: str) -> Syntax | None:
    """None for a kind of diagram whose labels are not known, which stays plain code."""
    text = _SYNONYM.sub(
        lambda match: f"graph {match[1].replace('TB', 'TD')}", _COMMENT.sub("", code), count=1
    )
    labels = next((each for kind, each in _LABELS.items() if re.search(rf"(?m)^\s*(?:{kind})\b", text)), None)
    if labels is None:
        return None
    values = []

    def taken(match: re.Match[str]) -> str:
        if not (group := match.lastindex):
            return match[0]
        values.append(Value("", match[group].strip(), Role.WORDS))
        start, end = match.span(group)
        return (text[match.start() : start] + "…" + text[end : match.end()]).replace('"', "")

    shape = re.sub("(?m)" + "|".join((_TITLE, *labels, _QUOTED)), taken, text)
    # A node without a label shows its name, so a translation may rename it throughout.
    numbers: dict[str, int] = {}
    shape = _NAME.sub(lambda name: f"#{numbers.setdefault(name[0], len(numbers))}", shape)
    values += (Value("", name, Role.UNSURE if name.isascii() else Role.WORDS) for name in numbers)
    return Syntax(code, "".join(shape.replace(";", "").split()), tuple(values))
