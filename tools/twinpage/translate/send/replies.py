"""Find the answers in a reply, whatever a model has put around them."""

import json
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from twinpage.runtime.regex import lazy_regex
from twinpage.translate.segment import WorkSegment

_OBJECT_START = lazy_regex(r'\{\s*"')
_CONTROL_CHARACTER = lazy_regex(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_FALSE_STARTS = 100
"""Each failed attempt to read an object can cost a pass over the text, so their number is bounded."""
_SHORTEST_REAL_KEY = 12
"""A local server's "key" is often a plain word, such as "ollama", that a translation may hold."""


@dataclass(frozen=True, slots=True)
class ParsedReply:
    """What a reply says of each segment of its request. Each is in `answers` or in `problems`, by its id."""

    answers: dict[str, str]
    problems: dict[str, str]
    """Why a segment has no answer."""
    truncated: bool
    """Whether an answer is missing and the reply ends in the middle of its JSON."""


def read_reply(text: str, segments: Sequence[WorkSegment], secrets: Set[str] = frozenset()) -> ParsedReply:
    """Find each segment's answer by its id, and never by its position.

    Code fences, chatter, reasoning and unknown ids are passed over.
    """
    objects, ends_early = _find_json_objects(_strip_reasoning(text))
    candidates: dict[str, set[str]] = {segment.id: set() for segment in segments}
    for segment_id, answer in _find_entries(objects):
        if segment_id in candidates:
            candidates[segment_id].add(answer)

    answers = {}
    problems = {}
    for segment in segments:
        if not objects:
            problems[segment.id] = "the reply holds no valid JSON"
        elif not candidates[segment.id]:
            problems[segment.id] = "the reply has no translation with this id"
        elif len(candidates[segment.id]) > 1:
            problems[segment.id] = "the reply has different translations with this id"
        else:
            [answer] = candidates[segment.id]
            if flaw := find_flaw(answer, segment.source, secrets):
                problems[segment.id] = flaw
            else:
                answers[segment.id] = answer
    return ParsedReply(answers, problems, truncated=ends_early and bool(problems))


def find_flaw(answer: str, source: str, secrets: Set[str] = frozenset()) -> str | None:
    """Return what has gone wrong with an answer on its way, if anything. Its wording is judged later."""
    if not answer.strip():
        return "the translation is empty"
    if any(map(str.isalpha, source)) and not any(map(str.isalnum, answer)):
        return "the translation has no words"  # Small models copy the "..." of the prompt's example.
    leaked = [key for key in secrets if key in answer and key not in source]
    if any(len(key) >= _SHORTEST_REAL_KEY for key in leaked):
        return "the translation holds a key from the environment"
    if set(_CONTROL_CHARACTER.findall(answer)) - set(source):
        # JSON reads the `\t` of an unescaped `\times` as a tab, and says nothing.
        return "the translation holds a control character; in JSON, write each backslash twice"
    return None


def _strip_reasoning(text: str) -> str:
    """Take off what a local reasoning model thinks aloud before it answers. Its drafts are not answers."""
    if text.lstrip().startswith("<think>"):
        return text.partition("</think>")[2]
    # Some chat templates put the opening tag in the prompt. In valid JSON, no tag starts a line.
    return text.rpartition("\n</think>")[2]


def _find_json_objects(text: str) -> tuple[list[object], bool]:
    """Return the outermost valid JSON objects in the text, and whether it ends in the middle of one."""
    decoder = json.JSONDecoder(strict=False)  # Models write real line breaks inside strings.
    text = text.rstrip().removesuffix("```").rstrip()
    objects: list[object] = []
    position = 0
    false_starts = 0
    ends_early = False
    while false_starts < _MOST_FALSE_STARTS and (opening := _OBJECT_START.search(text, position)):
        try:
            value, position = decoder.raw_decode(text, opening.start())
            objects.append(value)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                ends_early |= error.pos >= len(text) or error.msg.startswith("Unterminated string")
            position = opening.end()
            false_starts += 1
    return objects, ends_early


def _find_entries(objects: list[object]) -> Iterator[tuple[str, str]]:
    """Yield the id and the answer of each `{"id": …, "translation": …}` or `{id: answer}`, at any depth."""
    pending = list(objects)
    while pending:
        match pending.pop():
            case {"id": str() | int() as segment_id, "translation": str(answer)}:
                yield str(segment_id), answer
            case dict(mapping):
                yield from ((key, value) for key, value in mapping.items() if isinstance(value, str))
                pending.extend(mapping.values())
            case list(items):
                pending.extend(items)
