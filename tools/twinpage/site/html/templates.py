"""Show the template syntax in finished HTML: as what it means where that is known, else as a placeholder."""

import re
from dataclasses import dataclass, field
from html import escape, unescape

from twinpage.markdown.dialects.jsx import read_element
from twinpage.markdown.extensions.constructs import Tag
from twinpage.markdown.extensions.parts import value_of
from twinpage.markdown.parse.pairing import is_html
from twinpage.markdown.tree.components import TOKEN, Component, Components
from twinpage.messages.wording import clip
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.literals import literals_of
from twinpage.site.html.links import UNLINKED

ASIDE = lazy_regex(r"<span data-tp-aside[^<>]*>[^<]*</span>")
"""A label, a placeholder or a component's text, which is no part of the title of a heading that holds it."""

_PART = lazy_regex(
    r"<script\b[^<>]*\ssetup\b.*?(?:</script>|\Z)|(?P<kept><!--.*?(?:-->|\Z))"
    rf"""|(?P<tag><[A-Za-z](?:[^<>"]|"[^"<]*")*+>)|{TOKEN.pattern}""",
    re.DOTALL,
)
_ATTRIBUTE = lazy_regex(r"""\s+([^\s=<>"']+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)""")
_COMPONENT = lazy_regex(r"<[A-Z]\w*[a-z]\w*\b.*/>", re.DOTALL)
_NEEDS_WORK = lazy_regex(rf"<[A-Z]|<script|{TOKEN.pattern}")
_TAKES_VALUES = lazy_regex(r"<|:|\{\{[<%]|\{%(?!-?\s*(?:if|elsif|elif|unless|for|when|set|assign)\b)")
"""A component or shortcode. The strings of an expression or a condition are not meant to be shown."""
_SCRIPT_ADDRESS = lazy_regex(r"(?!https?:|mailto:)[^/?#]*:")
_SILENT = ("raw", "endraw", "tabs", "tabpane", "steps", "clientonly", "card-group", "prose-steps", "")
"""They arrange what they hold, and show nothing themselves."""
_WIDTH = 60


@dataclass
class Placeholders:
    """Writes the placeholders of one page, and remembers them for the build's output."""

    components: Components
    hint: str
    """What a reader is told about one."""
    syntax: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The includes that were not found."""

    def of(self, written: str) -> str:
        self.syntax.append(written)
        return _aside("tp-placeholder", clip(" ".join(written.split()), _WIDTH), self.hint)

    def of_file(self, path: str, text: str) -> str:
        self.files.append(path)
        return f'<p class="tp-absent">{escape(text)} <code>{escape(path)}</code></p>'

    def filled(self, html: str) -> str:
        return _PART.sub(self._part, html) if _NEEDS_WORK.search(html) else html

    def of_block(self, component: Component) -> tuple[str, list[tuple[str, str]]]:
        """Return the HTML of a tag that stands alone, and the commands that are to follow it."""
        tag, name = component.tag, component.name
        written = tag.syntax.written if tag.syntax else component.written
        if is_html(tag):
            return self._tag(written), []
        if re.match("<[a-z]", written):  # HTML, but for the attributes that are JavaScript
            plain = (found[0] for found in _ATTRIBUTE.finditer(written) if found[2][0] in "\"'")
            return f"<{name}{''.join(plain)}>", []
        if name == "Link" and (link := _link(tag, written)):
            return link, []
        is_silent = name.lower() in _SILENT and not written.startswith("{{ ")
        if is_silent or tag.closes or tag.label == "comment" or written.startswith("#"):  # the last is a slot
            return "", []
        if name == "Badge" and (text := value_of(tag.syntax, "text")):
            return _aside("tp-label", text), []
        if not tag.syntax or not _TAKES_VALUES.match(written):
            return self.of(written), []
        texts, commands, address = literals_of(name, tag.syntax)
        if written.startswith("<") and written.endswith("/>"):
            html = self.of(f"<{name} />")
        else:
            html = self.of(name if texts or commands or written.startswith(":") else written)
        words = _aside("tp-literal", " · ".join(texts)) if texts else ""
        if words and address and not _SCRIPT_ADDRESS.match(address):
            words = f'<a href="{escape(address)}">{words}</a>'
        return f"{html} {words}".rstrip(), commands

    def _part(self, found: re.Match[str]) -> str:
        if token := TOKEN.fullmatch(found[0]):
            return self._inline(self.components[token])
        return self._tag(found[0]) if found["tag"] else found["kept"] or ""

    def _inline(self, component: Component) -> str:
        html, commands = self.of_block(component)
        return html + "".join(f" <code>{escape(command)}</code>" for _, command in commands)

    def _tag(self, tag: str) -> str:
        """Outside MDX, a component is HTML to the parser."""
        if _COMPONENT.fullmatch(tag):
            written = self.components.restored(tag)
            if element := read_element(unescape(written).encode(), 0):
                return self._inline(Component(element, written))
            return self.of(f"<{Component(Tag(0, 0), written).name} />")
        return TOKEN.sub("", _ATTRIBUTE.sub(self._attribute, tag)) if TOKEN.search(tag) else tag

    def _attribute(self, found: re.Match[str]) -> str:
        """An attribute whose value a template fills in is dropped, but Hugo's `ref` names a page."""
        if not (token := TOKEN.search(found[2])):
            return found[0]
        component = self.components[token]
        if component.name in ("ref", "relref"):
            return f' {found[1]}="{escape(value_of(component.tag.syntax, "path"))}"'
        self.syntax.append(component.written)
        return f" {UNLINKED}" if found[1] in ("href", "src") else ""


def _link(tag: Tag, written: str) -> str:
    """The `<Link>` of Next.js and Docusaurus as HTML, if its address is plain."""
    if tag.closes:
        return "</a>"
    plain = {name: value[1:-1] for name, value in _ATTRIBUTE.findall(written) if value[0] in "\"'"}
    address = unescape(plain.get("href") or plain.get("to") or "")
    is_usable = address and not _SCRIPT_ADDRESS.match(address) and not written.endswith("/>")
    return f'<a href="{escape(address)}">' if is_usable else ""


def _aside(name: str, text: str, hint: str = "") -> str:
    title = f' title="{escape(hint)}"' if hint else ""
    return f'<span data-tp-aside class="{name}"{title}>{escape(text)}</span>'
