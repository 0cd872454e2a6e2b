"""The syntax that stands beside a code span, link or image: MyST's roles, and attribute lists."""

from itertools import pairwise

from twinpage.markdown.tree.nodes import Node
from twinpage.runtime.regex import lazy_regex

KEPT_ATTRIBUTES = ("title", "width", "height", "target")

_ROLE = lazy_regex(r"\{([a-z:-]{2,20})\}$")  # the {doc} of {doc}`install`
_LONGEST_ROLE = 22
_TITLED_TARGET = lazy_regex(r"(.+?) *<[^<>]+>")  # Installing <install>
_ATTRIBUTE_LIST = lazy_regex(r"\{:? ?(?:[.#][\w-]|[\w-]++=)[^{}]*+\}")  # {: .wide width="300" }
_ATTRIBUTE = lazy_regex(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s}]*))""")


def apply_inline_syntax(nodes: list[Node]) -> None:
    """Take roles and attribute lists out of the text, and give their meaning to the node beside them."""
    for top_node in nodes:
        for parent in top_node.walk():
            for left, right in pairwise(parent.children):
                if left.kind == "Text" and right.kind == "Code":
                    _apply_role(left, right)
                elif left.kind in ("Link", "Image") and right.kind == "Text":
                    _apply_attributes(left, right)


def _apply_role(text: Node, code: Node) -> None:
    role = _ROLE.search(text.value[-_LONGEST_ROLE:])
    if not role:
        return
    text.value = text.value.removesuffix(role[0])
    if role[1] == "math":
        code.kind = "InlineMath"
    elif titled := _TITLED_TARGET.fullmatch(code.value):
        code.kind = "Text"
        code.value = titled[1]


def _apply_attributes(link: Node, text: Node) -> None:
    attribute_list = _ATTRIBUTE_LIST.match(text.value)
    if not attribute_list:
        return
    text.value = text.value[attribute_list.end() :]
    for name, *spellings in _ATTRIBUTE.findall(attribute_list[0]):
        if name in KEPT_ATTRIBUTES:
            link.value = link.value | {name: "".join(spellings)}  # only one of them matched
