"""Mermaid diagrams: the labels are human text, and the nodes and arrows are syntax.

Each kind of diagram has some patterns, whose groups are its labels. What is left without them is the
diagram's shape, which a translation must keep.
"""

import re

from twinpage.markdown.blocks import Role, Syntax, Value
from twinpage.runtime.regex import lazy_regex

_COMMENT = lazy_regex(r"(?m)^[ \t]*%%(?!\{).*")
_FLOWCHART_HEADER = lazy_regex(r"\b(?:graph|flowchart) +([A-Z]{2})\b")
_NAME = lazy_regex(r"\w+")

_QUOTED = r'"([^"]*+)"'
_TITLE = r"^[ \t]*(?:title|accTitle|accDescr|section)\b:?[ \t]*(.+)"
_SETTING = r"^[ \t]*(?:style|classDef|class|linkStyle|click|%%\{)\b.*"  # has no group, and so no label
_AFTER_COLON = r"(?<!:):(?!:)[ \t]*(.+)"  # A->>B: label
_NODE_OPENING = r"\[[\[(/\\]?|\([(\[]{0,2}|\{\{?|>(?=[^\n\[]*\])"  # [, [(, ((, {, > and the like
_NODE = rf"(?<=\w)(?:{_NODE_OPENING})[ \t]*(?:{_QUOTED}|([^\n\])}}]+))"  # A[label]
_BETWEEN_BARS = rf"\|[ \t]*(?:{_QUOTED}|([^|\n]++))[ \t]*\|"  # A -->|label| B
_ARROW_START = r"(?<![-=.<])(?:--|==|-\.)(?![-=.>]|[xo]\s)"
_IN_AN_ARROW = rf'{_ARROW_START}[ \t]*"?([^\n"]{{1,200}}?)"?[ \t]*(?=--|==|\.-)'  # A -- label --> B
_SUBGRAPH = r'^[ \t]*subgraph[ \t]++([^\n\["]++)$'
_PARTICIPANT = r"^[ \t]*(?:participant|actor)\s.*?\sas[ \t]+(.+)"
_SEQUENCE_BLOCK = r"^[ \t]*(?:loop|alt|else|opt|par|and|critical|option|break|box)[ \t]+(.+)"
_TASK = r"^[ \t]*(?!\w+Format\b)(\w[^:\n]*+)(?=:)"  # label: 3d
_PIE_TITLE = r"\btitle[ \t]+(.+)"
_OUTLINE_ENTRY = r"(?:^[ \t]++|:[ \t]*+)(\w[^:\n(\[{]*+)(?![(\[{])"
_LABELS = {
    "graph|flowchart": (_SETTING, _NODE, _BETWEEN_BARS, _IN_AN_ARROW, _SUBGRAPH),
    "sequenceDiagram": (_PARTICIPANT, _SEQUENCE_BLOCK, _AFTER_COLON),
    "stateDiagram|classDiagram|erDiagram": (_SETTING, _AFTER_COLON),
    "gantt|journey": (_TASK,),
    "pie": (_PIE_TITLE,),
    "timeline|mindmap": (_NODE, _OUTLINE_ENTRY),
}


def read_diagram(code: str) -> Syntax | None:
    """Split a diagram into its labels and its shape. Return None for a kind whose labels are not known."""
    text = _COMMENT.sub("", code)
    text = _FLOWCHART_HEADER.sub(_usual_header, text, count=1)
    for keywords, patterns in _LABELS.items():
        if re.search(rf"(?m)^\s*(?:{keywords})\b", text):
            shape, labels = _take_out_labels(text, (_TITLE, *patterns, _QUOTED))
            shape, names = _take_out_names(shape)
            return Syntax(code, "".join(shape.replace(";", "").split()), (*labels, *names))
    return None


def _usual_header(header: re.Match[str]) -> str:
    """`flowchart TB` and `graph TD` mean the same."""
    return f"graph {header[1].replace('TB', 'TD')}"


def _take_out_labels(text: str, patterns: tuple[str, ...]) -> tuple[str, list[Value]]:
    labels = []

    def take_out(match: re.Match[str]) -> str:
        group = match.lastindex
        if not group:
            return match[0]
        labels.append(Value("", match[group].strip(), Role.WORDS))
        before = text[match.start() : match.start(group)]
        after = text[match.end(group) : match.end()]
        return f"{before}…{after}".replace('"', "")

    return re.sub("|".join(patterns), take_out, text, flags=re.MULTILINE), labels


def _take_out_names(shape: str) -> tuple[str, list[Value]]:
    """Number the names. A node without a label shows its name, so a translation may rename it throughout."""
    numbers: dict[str, int] = {}
    shape = _NAME.sub(lambda name: f"#{numbers.setdefault(name[0], len(numbers))}", shape)
    names = []
    for name in numbers:
        names.append(Value("", name, Role.UNSURE if name.isascii() else Role.WORDS))
    return shape, names
