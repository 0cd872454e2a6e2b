"""The containers of VitePress, Docusaurus and MyST, from `::: tip Title` to `:::`."""

from twinpage.markdown.constructs import Dialect, containers
from twinpage.regex import lazy_regex

_LINE = lazy_regex(
    rb":++[ \t]*+(?:\{?(?P<type>[\w.-]++)\}?[ \t]*+"
    rb"""(?:\[(?P<a>.*)\].*|\{title=["']?(?P<b>.*?)["']?\}|\{.*|(?P<title>.*\S))?|\{.*)?[ \t]*"""
)
DIALECT = Dialect(lambda data: containers(b":::", _LINE, data))
