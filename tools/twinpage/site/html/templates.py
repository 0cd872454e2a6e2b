"""Show the template syntax in finished HTML: as what it means where that is known, else as a placeholder."""

import re
from dataclasses import dataclass, field
from html import escape, unescape

from twinpage.markdown.pairing import is_html
from twinpage.regex import lazy_regex
from twinpage.site.content.pieces import TOKEN, Piece, Pieces
from twinpage.site.html.links import UNLINKED
from twinpage.wording import clip

ASIDE = lazy_regex(r"<span data-tp-aside[^<>]*>[^<]*</span>")
"""A label or placeholder, which is no part of the title of a heading that holds it."""

_PART = lazy_regex(
    r"<script\b[^<>]*\ssetup\b.*?(?:</script>|\Z)|(?P<kept><!--.*?(?:-->|\Z))"
    rf"""|(?P<tag><[A-Za-z](?:[^<>"]|"[^"<]*")*+>)|{TOKEN.pattern}""",
    re.DOTALL,
)
_ATTRIBUTE = lazy_regex(r"""\s+([^\s=<>"']+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)""")
_COMPONENT = lazy_regex(r"<([A-Z]\w*[a-z]\w*)\b.*/>", re.DOTALL)
_NEEDS_WORK = lazy_regex(rf"<[A-Z]|<script|{TOKEN.pattern}")
_SILENT = ("raw", "endraw", "tabs", "tabpane", "steps", "clientonly", "")
"""They arrange what they hold, and show nothing themselves."""
_WIDTH = 60


@dataclass
class Placeholders:
    """Writes the placeholders of one page, and remembers them for the build's output."""

    pieces: Pieces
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

    def _part(self, found: re.Match[str]) -> str:
        if token := TOKEN.fullmatch(found[0]):
            return self._piece(self.pieces[token])
        return self._tag(found[0]) if found["tag"] else found["kept"] or ""

    def _piece(self, piece: Piece) -> str:
        tag, written = piece.tag, piece.tag.syntax.written if piece.tag.syntax else piece.written
        if is_html(tag) or _COMPONENT.fullmatch(written):
            return self._tag(written)
        if re.match("<[a-z]", written):  # HTML, but for the attributes that are JavaScript
            plain = (found[0] for found in _ATTRIBUTE.finditer(written) if found[2][0] in "\"'")
            return f"<{piece.name}{''.join(plain)}>"
        is_silent = piece.name.lower() in _SILENT and not written.startswith("{{ ")
        return "" if tag.closes or tag.label == "comment" or is_silent else self.of(written)

    def _tag(self, tag: str) -> str:
        if component := _COMPONENT.fullmatch(tag):
            values = {name: unescape(value.strip("\"'")) for name, value in _ATTRIBUTE.findall(tag)}
            if component[1] == "Badge" and "text" in values:
                return _aside("tp-label", self.pieces.restored(values["text"]))
            return self.of(f"<{component[1]} />")
        return TOKEN.sub("", _ATTRIBUTE.sub(self._attribute, tag)) if TOKEN.search(tag) else tag

    def _attribute(self, found: re.Match[str]) -> str:
        """An attribute whose value a template fills in is dropped, but Hugo's `ref` names a page."""
        if not (token := TOKEN.search(found[2])):
            return found[0]
        piece = self.pieces[token]
        if piece.name in ("ref", "relref"):
            return f' {found[1]}="{escape(piece.value("path"))}"'
        self.syntax.append(piece.written)
        return f" {UNLINKED}" if found[1] in ("href", "src") else ""


def _aside(name: str, text: str, hint: str = "") -> str:
    title = f' title="{escape(hint)}"' if hint else ""
    return f'<span data-tp-aside class="{name}"{title}>{escape(text)}</span>'
