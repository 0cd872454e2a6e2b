"""Find which language each commit wrote a page in.

The path usually tells. But some projects begin with Chinese pages in `docs/en/` and translate them there
later. So a sample of pages is read first, and if any began in the other side's language, all are read.
"""

from collections.abc import Iterator, Sequence

from twinpage.language import Language, is_rather_in
from twinpage.markdown.encoding import decode
from twinpage.messages.errors import Unreadable
from twinpage.project.detection.survey import OPENING_LENGTH, sample
from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline

EditedLanguages = Sequence[Language | None]
"""For each commit that touched a pair, the language that it wrote, or None where it wrote both."""

_PAIRS_TO_READ = 25


def find_edited_languages(timeline: Timeline, pairs: Sequence[Pair]) -> Iterator[EditedLanguages]:
    """Yield the languages that the commits of each pair wrote."""
    goes_by_text = any(_began_in_wrong_place(timeline, pair) for pair in sample(pairs, _PAIRS_TO_READ))
    for pair in pairs:
        yield _list_languages(timeline, pair, goes_by_text)


def find_first_movers(languages: EditedLanguages) -> Iterator[Language]:
    """Yield the language that changed alone, each time that the other one then caught up."""
    ahead = None
    for language in languages:
        if language and ahead and language is not ahead:
            yield ahead
            ahead = None
        else:
            ahead = language


def _began_in_wrong_place(timeline: Timeline, pair: Pair) -> bool:
    return _list_languages(timeline, pair, goes_by_text=True) != _list_languages(
        timeline, pair, goes_by_text=False
    )


def _list_languages(timeline: Timeline, pair: Pair, goes_by_text: bool) -> EditedLanguages:
    """Return the language that each commit wrote, as the path says or, with `goes_by_text`, the text."""
    source, target = pair.languages
    steps = timeline.steps(pair).values()
    # A side is read until it has been seen in its own language. In a lone commit, nothing came first.
    unconfirmed = {source, target} if goes_by_text and len(steps) > 1 else set()
    languages = []
    for source_blob, target_blob in steps:
        written = set()
        for blob, own, opposite in ((source_blob, source, target), (target_blob, target, source)):
            if blob and own in unconfirmed and is_rather_in(_read_opening(timeline, blob), opposite, own):
                written.add(opposite)
            elif blob is not None:
                written.add(own)
                unconfirmed.discard(own)
        languages.append(written.pop() if len(written) == 1 else None)
    return languages


def _read_opening(timeline: Timeline, blob: str) -> str:
    if timeline.git is None:
        return ""
    try:
        text, _ = decode(timeline.git.content(blob))
    except Unreadable:  # Then the path has to tell.
        return ""
    return text[:OPENING_LENGTH]
