"""Which language each commit wrote a page in. The text tells, since a page may begin in another's folder."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from twinpage.language import Language, is_rather_in
from twinpage.markdown.encoding import decode
from twinpage.messages.errors import Unreadable
from twinpage.project.detection.survey import sample
from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline

_PROBES = 25  # pairs whose first texts are read. If each is where it belongs, the others are taken to be
_OPENING = 6000  # characters


def edited_languages(timeline: Timeline, pairs: Sequence[Pair]) -> Iterator[list[Language | None]]:
    """Yield for each pair the language that each of its commits wrote, or None where one wrote both."""
    by_text = any(
        _languages(timeline, pair, by_text=True) != _languages(timeline, pair, by_text=False)
        for pair in sample(pairs, _PROBES)
    )
    for pair in pairs:
        yield _languages(timeline, pair, by_text)


def _languages(timeline: Timeline, pair: Pair, by_text: bool) -> list[Language | None]:
    one, other = pair.languages
    steps = timeline.steps(pair).values()
    # The sides that have not yet been seen in their own language. In a lone commit, nothing came first.
    unread = {one, other} if by_text and len(steps) > 1 else set()
    languages = []
    for here, there in steps:
        written = set()
        for blob, own, rival in ((here, one, other), (there, other, one)):
            if blob and own in unread and is_rather_in(_opening(timeline, blob), rival, own):
                written.add(rival)
            elif blob is not None:
                written.add(own)
                unread.discard(own)
        languages.append(written.pop() if len(written) == 1 else None)
    return languages


def _opening(timeline: Timeline, blob: str) -> str:
    with suppress(Unreadable):  # then the folder has to tell
        return decode(timeline.git.content(blob))[0][:_OPENING] if timeline.git else ""
    return ""
