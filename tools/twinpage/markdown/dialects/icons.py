"""The icons of Material for MkDocs: `:material-plus:` and `:octicons-arrow-right-24:{ .lg }`."""

from twinpage.markdown.blocks import Syntax
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.runtime.regex import lazy_regex

_OPENING = rb":(?:material|fontawesome|octicons|simple|lucide)-"
_ICON = lazy_regex(_OPENING + rb"[a-z0-9-]++:(?:\{:? ?\.[\w .-]++\})?")


def _read(data: bytes, start: int) -> Tag | None:
    match = _ICON.match(data, start)
    if not match:
        return None
    written = match[0].decode()
    return Tag(start, match.end(), Syntax(written, "".join(written.split())), is_icon=True)


DIALECT = Dialect(tags=TagReader(b":", lazy_regex(_OPENING), _read), since=3, in_mdx=False)
