"""The lines with which MkDocs extensions include another file: `{* … *}`, `{! … !}` and `--8<--`."""

from twinpage.markdown.constructs import Dialect

DIALECT = Dialect(statement=r"\{\*.*\*\}$|\{!.*!\}$|--8<--", statement_label="include")
