"""Show a page's template syntax as what it means where that is known, and else as a placeholder.

The site cannot run shortcodes, Liquid or components. The reader of Markdown leaves a token for each one
inside a block, and those tokens are replaced here once the page's HTML is written.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from typing import NamedTuple

from twinpage.markdown.dialects.jsx import read_element
from twinpage.markdown.extensions.constructs import Tag
from twinpage.markdown.extensions.parts import value_of
from twinpage.markdown.parse.pairing import is_html
from twinpage.markdown.tree.components import TOKEN, Component, Components
from twinpage.messages.wording import clip
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.literals import ComponentCommand, Literals, read_literals
from twinpage.site.html.links import UNLINKED

ASIDE = lazy_regex(r"<span data-tp-aside[^<>]*>[^<]*</span>")
"""A label, a placeholder or a component's text, which is no part of the title of a heading that holds it."""

_TAG_OR_TOKEN = lazy_regex(
    rf"""
      <script\b [^<>]* \ssetup\b .*? (?:</script>|\Z)       # Vue's <script setup>, which is dropped
    | (?P<comment> <!--.*?(?:-->|\Z) )                      # <!-- a comment -->
    | (?P<tag> <[A-Za-z] (?: [^<>"] | "[^"<]*" )*+ > )      # <img src="a.png">
    | (?-x:{TOKEN.pattern})
    """,
    re.DOTALL | re.VERBOSE,
)
_SIGN_OF_SYNTAX = lazy_regex(rf"<[A-Z]|<script|{TOKEN.pattern}")
_ATTRIBUTE = lazy_regex(
    r"""
    \s+ (?P<name>[^\s=<>"']+) \s*=\s*
    (?P<value> "[^"]*" | '[^']*' | [^\s"'>]+ )      # with its quotes, if it has any
    """,
    re.VERBOSE,
)
_SELF_CLOSING_COMPONENT = lazy_regex(r"<[A-Z]\w*[a-z]\w*\b.*/>", re.DOTALL)
_COMPONENT_OR_SHORTCODE = lazy_regex(
    r"""
      <                 # <Card title="…">
    | :                 # ::card{title="…"}
    | \{\{[<%]          # {{< card title="…" >}}
    | \{% (?!-?\s*(?:if|elsif|elif|unless|for|when|set|assign)\b)       # {% card "…" %}, but no logic
    """,
    re.VERBOSE,
)
"""Only these have values that are meant to be shown. The strings of an expression or a condition are not."""
_UNSAFE_ADDRESS = lazy_regex(r"(?!https?:|mailto:)[^/?#]*:")  # javascript:…
_INVISIBLE_NAMES = (
    "raw",
    "endraw",
    "tabs",
    "tabpane",
    "steps",
    "clientonly",
    "card-group",
    "prose-steps",
    "",
)
"""These arrange what they hold, and show nothing themselves."""
_LONGEST_PLACEHOLDER = 60


class ComponentHtml(NamedTuple):
    """What stands for a component in the page."""

    html: str
    commands: Sequence[ComponentCommand] = ()
    """They are to follow the HTML."""


@dataclass
class Placeholders:
    """Writes the placeholders of one page, and remembers them for the build's output."""

    components: Components
    tooltip: str
    """What a reader is told about a placeholder."""
    syntax: list[str] = field(default_factory=list)
    """The syntax that could not be shown."""
    missing_files: list[str] = field(default_factory=list)

    def write_syntax(self, syntax: str) -> str:
        """Return the placeholder for a piece of syntax."""
        self.syntax.append(syntax)
        text = clip(" ".join(syntax.split()), _LONGEST_PLACEHOLDER)
        return _write_aside("tp-placeholder", text, self.tooltip)

    def write_missing_file(self, path: str, message: str) -> str:
        """Return the placeholder for an include that was not found."""
        self.missing_files.append(path)
        return f'<p class="tp-absent">{escape(message)} <code>{escape(path)}</code></p>'

    def replace_components(self, html: str) -> str:
        """Replace the tokens and the components that are left in a page's finished HTML."""
        if not _SIGN_OF_SYNTAX.search(html):
            return html
        return _TAG_OR_TOKEN.sub(self._replace_match, html)

    def write_component(self, component: Component) -> ComponentHtml:
        """Return what stands for one tag of a template: HTML, a label, a placeholder or nothing."""
        tag = component.tag
        name = component.name
        source = tag.syntax.written if tag.syntax else component.written
        if is_html(tag):
            return ComponentHtml(self._replace_in_tag(source))
        if re.match("<[a-z]", source):  # HTML, but for the attributes that are JavaScript
            attributes = "".join(attribute[0] for attribute in _find_quoted_attributes(source))
            return ComponentHtml(f"<{name}{attributes}>")
        if name == "Link" and (link := _write_link_tag(tag, source)):
            return ComponentHtml(link)
        if _is_invisible(component, source):
            return ComponentHtml("")
        if name == "Badge" and (text := value_of(tag.syntax, "text")):
            return ComponentHtml(_write_aside("tp-label", text))
        if tag.syntax and _COMPONENT_OR_SHORTCODE.match(source):
            return self._write_with_literals(name, source, read_literals(name, tag.syntax))
        return ComponentHtml(self.write_syntax(source))

    def _write_with_literals(self, name: str, source: str, literals: Literals) -> ComponentHtml:
        """Write a placeholder, and after it the component's own words. It need not repeat those."""
        if source.startswith("<") and source.endswith("/>"):
            placeholder = self.write_syntax(f"<{name} />")
        elif literals.texts or literals.commands or source.startswith(":"):
            placeholder = self.write_syntax(name)
        else:
            placeholder = self.write_syntax(source)
        if not literals.texts:
            return ComponentHtml(placeholder, literals.commands)
        words = _write_aside("tp-literal", " · ".join(literals.texts))
        if literals.address and not _UNSAFE_ADDRESS.match(literals.address):
            words = f'<a href="{escape(literals.address)}">{words}</a>'
        return ComponentHtml(f"{placeholder} {words}", literals.commands)

    def _replace_match(self, match: re.Match[str]) -> str:
        if token := TOKEN.fullmatch(match[0]):
            return self._write_inline_component(self.components[token])
        if match["tag"]:
            return self._replace_in_tag(match["tag"])
        return match["comment"] or ""

    def _write_inline_component(self, component: Component) -> str:
        html, commands = self.write_component(component)
        return html + "".join(f" <code>{escape(command.text)}</code>" for command in commands)

    def _replace_in_tag(self, tag: str) -> str:
        """Take the template syntax out of an HTML tag. Outside MDX, the whole tag may be a component."""
        if _SELF_CLOSING_COMPONENT.fullmatch(tag):
            source = self.components.restored(tag)
            if element := read_element(unescape(source).encode(), 0):
                return self._write_inline_component(Component(element, source))
            return self.write_syntax(f"<{Component(Tag(0, 0), source).name} />")
        if not TOKEN.search(tag):
            return tag
        return TOKEN.sub("", _ATTRIBUTE.sub(self._replace_attribute, tag))

    def _replace_attribute(self, attribute: re.Match[str]) -> str:
        """Drop an attribute whose value a template fills in, unless that is Hugo's `ref` to a page."""
        token = TOKEN.search(attribute["value"])
        if not token:
            return attribute[0]
        component = self.components[token]
        if component.name in ("ref", "relref"):
            return f' {attribute["name"]}="{escape(value_of(component.tag.syntax, "path"))}"'
        self.syntax.append(component.written)
        return f" {UNLINKED}" if attribute["name"] in ("href", "src") else ""


def _is_invisible(component: Component, source: str) -> bool:
    is_expression = source.startswith("{{ ")
    only_arranges = component.name.lower() in _INVISIBLE_NAMES and not is_expression
    is_slot = source.startswith("#")
    return only_arranges or is_slot or bool(component.tag.closes) or component.tag.label == "comment"


def _find_quoted_attributes(source: str) -> list[re.Match[str]]:
    """Return the attributes of a JSX tag whose values are plain strings, and no JavaScript."""
    return [match for match in _ATTRIBUTE.finditer(source) if match["value"].startswith(('"', "'"))]


def _write_link_tag(tag: Tag, source: str) -> str:
    """Return the `<Link>` of Next.js and Docusaurus as HTML, or "" unless its address is plain and safe."""
    if tag.closes:
        return "</a>"
    values = {match["name"]: match["value"][1:-1] for match in _find_quoted_attributes(source)}
    address = unescape(values.get("href") or values.get("to") or "")
    if not address or _UNSAFE_ADDRESS.match(address) or source.endswith("/>"):
        return ""
    return f'<a href="{escape(address)}">'


def _write_aside(css_class: str, text: str, tooltip: str = "") -> str:
    title = f' title="{escape(tooltip)}"' if tooltip else ""
    return f'<span data-tp-aside class="{css_class}"{title}>{escape(text)}</span>'
