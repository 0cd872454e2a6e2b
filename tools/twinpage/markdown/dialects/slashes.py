"""PyMdown's blocks, from `/// note | Title` to a line of as many slashes."""

from twinpage.markdown.extensions.constructs import Dialect, containers
from twinpage.runtime.regex import lazy_regex

_LINE = lazy_regex(rb"/++[ \t]*+(?:(?P<type>[\w-]++)[ \t]*+(?:\|[ \t]*+(?P<title>.*\S)?)?)?[ \t]*")
DIALECT = Dialect(lambda data: containers(b"///", _LINE, data))
