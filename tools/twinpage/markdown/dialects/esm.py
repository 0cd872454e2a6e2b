"""MDX's `import` and `export` statements, which some sites also allow in Markdown."""

from twinpage.markdown.constructs import Dialect

_IMPORT = r"""import\s+(?:[\w*{][\w\s{},*]*\sfrom\s+)?["']"""
LABEL = "jsx"
DIALECT = Dialect(statement=_IMPORT + r"|export\s+(?:const|default|function)\s.*[={(]", statement_label=LABEL)
