"""What goes into the edit of a block, and what comes out."""

from collections.abc import Callable
from typing import NamedTuple

from twinpage.markdown.blocks import Block


class Versions(NamedTuple):
    """The three texts that an edit starts from."""

    old_source: Block
    new_source: Block
    translation: Block
    """Today's translation of `old_source`."""


class EditedText(NamedTuple):
    """The result of an edit: the new translation, or the way to make it from an answer."""

    text: str | None = None
    """The new translation, or None if that takes an answer."""
    merge: Callable[[str], str] | None = None
    """Makes the new translation from an answer, of which it takes only the parts that the change reaches.
    With None, the answer is taken whole."""


NEEDS_ANSWER = EditedText()
"""The whole block must be translated."""
