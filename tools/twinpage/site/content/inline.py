"""The syntax that stands beside a code span, link or image: MyST's roles, and attribute lists."""

from itertools import pairwise

from twinpage.markdown.tree.nodes import Node
from twinpage.runtime.regex import lazy_regex

KEPT_ATTRIBUTES = ("title", "width", "height", "target")

_ROLE = lazy_regex(r"\{([a-z:-]{2,20})\}$")
_ATTRIBUTE_LIST = lazy_regex(r"\{:? ?(?:[.#][\w-]|[\w-]++=)[^{}]*+\}")
_ATTRIBUTE = lazy_regex(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s}]*))""")
_TITLED = lazy_regex(r"(.+?) *<[^<>]+>")


def apply_inline_syntax(nodes: list[Node]) -> None:
    """Take it out of the text, and give its meaning to the node beside it."""
    for parent in (node for top in nodes for node in top.walk()):
        for one, other in pairwise(parent.children):
            if one.kind == "Text" and other.kind == "Code":
                _apply_role(one, other)
            elif one.kind in ("Link", "Image") and other.kind == "Text":
                _apply_attributes(one, other)


def _apply_role(text: Node, code: Node) -> None:
    if role := _ROLE.search(text.value[-22:]):
        text.value = text.value.removesuffix(role[0])
        if role[1] == "math":
            code.kind = "InlineMath"
        elif titled := _TITLED.fullmatch(code.value):
            code.kind, code.value = "Text", titled[1]


def _apply_attributes(link: Node, text: Node) -> None:
    if found := _ATTRIBUTE_LIST.match(text.value):
        text.value = text.value[found.end() :]
        given = {name: "".join(values) for name, *values in _ATTRIBUTE.findall(found[0])}
        link.value = link.value | {name: given[name] for name in KEPT_ATTRIBUTES if name in given}
