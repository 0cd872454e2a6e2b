"""What goes into the edit of a block, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.markdown.blocks import Block


class Versions(NamedTuple):
    old_source: Block
    new_source: Block
    translation: Block
    """Today's translation of `old_source`."""


@dataclass(frozen=True, slots=True)
class EditedText:
    text: str | None = None
    """The new translation, or None if that takes an answer."""
    merge: Callable[[str], str] | None = None
    """Makes the new translation of an answer, of which it takes only the parts that the change reaches.
    With None, the answer is taken whole."""


ASK = EditedText()
