"""Find the answers in a reply, whatever a model has put around them."""

import json
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from twinpage.runtime.regex import lazy_regex
from twinpage.translate.segment import WorkSegment

_OBJECT_START = lazy_regex(r'\{\s*"')
_CONTROL = lazy_regex(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# A failed attempt can cost a pass over the text, so their number is bounded.
_MOST_FALSE_STARTS = 100
# A local server's "key" is often a plain word, such as "ollama" or "anything", that a translation may hold.
_SHORTEST_REAL_KEY = 12


@dataclass(frozen=True, slots=True)
class ParsedReply:
    answers: dict[str, str]
    problems: dict[str, str]
    """Why a segment has no answer, by id. Each segment is in one of the two."""
    truncated: bool


def read_reply(text: str, segments: Sequence[WorkSegment], secrets: Set[str] = frozenset()) -> ParsedReply:
    """Fences, chatter, reasoning and unknown ids are passed over; nothing is guessed from position."""
    values, truncated = _json_objects(_without_reasoning(text))
    given: dict[str, set[str]] = {segment.id: set() for segment in segments}
    for key, answer in _entries(values):
        if key in given:
            given[key].add(answer)

    answers, problems = {}, {}
    for segment in segments:
        candidates = given[segment.id]
        if not candidates:
            problems[segment.id] = (
                "the reply has no translation with this id" if values else "the reply holds no valid JSON"
            )
        elif len(candidates) > 1:
            problems[segment.id] = "the reply has different translations with this id"
        elif flaw := flaw_of(answer := candidates.pop(), segment.source, secrets):
            problems[segment.id] = flaw
        else:
            answers[segment.id] = answer
    return ParsedReply(answers, problems, truncated and bool(problems))


def _without_reasoning(text: str) -> str:
    """Local reasoning models think aloud before they answer, and their drafts are not answers."""
    if text.lstrip().startswith("<think>"):
        return text.partition("</think>")[2]
    # Some chat templates put the opening tag in the prompt. In valid JSON, no tag starts a line.
    return text.rpartition("\n</think>")[2]


def _json_objects(text: str) -> tuple[list[object], bool]:
    """The outermost valid JSON objects in the text, and whether the text ends in the middle of one."""
    decoder = json.JSONDecoder(strict=False)  # models write real line breaks inside strings
    text = text.rstrip().removesuffix("```").rstrip()
    values: list[object] = []
    position = false_starts = 0
    truncated = False
    while false_starts < _MOST_FALSE_STARTS and (start := _OBJECT_START.search(text, position)):
        try:
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                truncated |= error.pos >= len(text) or error.msg.startswith("Unterminated string")
            position = start.end()
            false_starts += 1
    return values, truncated


def _entries(values: list[object]) -> Iterator[tuple[str, str]]:
    """Each `{"id": ..., "translation": ...}` at any depth, and each `{id: translation}`."""
    pending = list(values)
    while pending:
        match pending.pop():
            case {"id": str() | int() as key, "translation": str(answer)}:
                yield str(key), answer
            case dict(mapping):
                yield from ((key, value) for key, value in mapping.items() if isinstance(value, str))
                pending.extend(mapping.values())
            case list(items):
                pending.extend(items)


def flaw_of(answer: str, source: str, secrets: Set[str] = frozenset()) -> str | None:
    """What goes wrong in transport. Whether it is a fair translation is judged later."""
    if not answer.strip():
        return "the translation is empty"
    if any(map(str.isalpha, source)) and not any(map(str.isalnum, answer)):
        return "the translation has no words"  # small models copy the "..." of the prompt's example
    if any(len(key) >= _SHORTEST_REAL_KEY and key in answer and key not in source for key in secrets):
        return "the translation holds a key from the environment"
    if set(_CONTROL.findall(answer)) - set(source):
        # JSON reads the `\t` of an unescaped `\times` as a tab, and says nothing.
        return "the translation holds a control character; in JSON, write each backslash twice"
    return None
