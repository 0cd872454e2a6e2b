"""Pair off the code spans of two sides that mean the same, although they are written differently."""

import re
from collections import Counter

from twinpage.check.passages import Side
from twinpage.check.rules.code.matching import differ_only_in_translation, normalize_signs
from twinpage.check.rules.code.names import has_word
from twinpage.links.addresses import normalize_code
from twinpage.project.pairs import Pair

_MOST_SPANS = 12  # of one side; they are compared each with each


def find_unpaired_spans(
    source: Side, target: Side, pair: Pair, translated: str
) -> tuple[list[str], list[str]]:
    """Return the source's spans that have no equivalent in the target, and the reverse."""
    source_spans = []
    target_spans = _find_extra_spans(target, source, translated)
    for source_span in _find_extra_spans(source, target, translated):
        for target_span in target_spans:
            if (
                _are_equivalent(source_span, target_span, pair, translated)
                or _continues_in_prose(source_span, target_span, target)
                or _continues_in_prose(target_span, source_span, source)
            ):
                target_spans.remove(target_span)
                break
        else:
            source_spans.append(source_span)
    if len(source_spans) != len(target_spans) and _find_words(source_spans) == _find_words(target_spans):
        return [], []
    source_spans, target_spans = _pair_with_pieces(source_spans, target_spans)
    target_spans, source_spans = _pair_with_pieces(target_spans, source_spans)
    return source_spans, target_spans


def _find_extra_spans(side: Side, other_side: Side, translated: str) -> list[str]:
    """Return the spans with no exact copy. Those with translated text go last, as they match anything."""
    spans = (Counter(side.code) - Counter(other_side.code)).elements()
    return sorted(spans, key=lambda span: bool(re.search(translated, span)))[:_MOST_SPANS]


def _are_equivalent(source: str, target: str, pair: Pair, translated: str) -> bool:
    if differ_only_in_translation(_normalize(source, pair), _normalize(target, pair), translated):
        return True
    is_reordered_label = source.istitle() and sorted(source.split()) == sorted(target.split())
    return is_reordered_label or _is_same_union(source, target)


def _normalize(span: str, pair: Pair) -> str:
    span = normalize_code(normalize_signs(span), pair)
    return span.strip("'\"").removesuffix("()").removeprefix("./")


def _is_same_union(source: str, target: str) -> bool:
    """Say whether two types list the same alternatives, as `int | str` and `str | int` do."""
    alternatives = _sort_alternatives(source)
    if alternatives != _sort_alternatives(target):
        return False
    # The order of a shell pipeline matters. Its parts give it away by having arguments.
    return not any(re.match(r"[\w./-]+ [\w'-]", alternative) for alternative in alternatives)


def _sort_alternatives(span: str) -> list[str]:
    return sorted(part.strip() for part in span.replace('"', "'").split("|"))


def _continues_in_prose(longer: str, shorter: str, side: Side) -> bool:
    """Say whether the side has the rest of the longer span as prose: `git log` against `git` log."""
    if f" {shorter} " not in f" {longer} ":
        return False
    rest = longer.replace(shorter, " ", 1).split()
    return all(re.search(rf"(?ai)\b{re.escape(word)}", side.text) for word in rest)


def _pair_with_pieces(wholes: list[str], pieces: list[str]) -> tuple[list[str], list[str]]:
    """Remove each span that the other side cuts into several, and those: `size=1` with `size` and `1`."""
    unpaired_wholes = wholes
    for whole in wholes:
        inside = [piece for piece in pieces if has_word(whole, piece)]
        if len(inside) > 1 and _find_words(inside) == _find_words([whole]):
            unpaired_wholes = [span for span in unpaired_wholes if span != whole]
            pieces = [span for span in pieces if span not in inside]
    return unpaired_wholes, pieces


def _find_words(spans: list[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(spans)))
