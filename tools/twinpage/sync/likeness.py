"""Measures of a block that hold in any language, and a quick look at whether two blocks belong together.

The quick look, `may_be_counterparts`, only says yes or no, and is cheap enough to run on every block.
`aligner/scoring.py` has the slower, graded comparison for the blocks that fail it.
"""

import re
from collections.abc import Sequence, Set

from twinpage.language import CHINESE, ENGLISH, Language, scripts
from twinpage.language.digits import to_ascii_digits
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync import weights

Languages = tuple[Language, Language]
"""The source's language, and the target's."""
KnownPairs = Set[tuple[str, str]]
"""The (source, target) fingerprints of the translations that a record holds."""

PROSE = frozenset({Kind.PARAGRAPH, Kind.ITEM})
VERBATIM = frozenset({Kind.CODE, Kind.MATH})

_NAME = lazy_regex(r"[a-z\d](?:(?<=[a-z])[a-z]+|(?<=\d)\d{0,8})")
"""Two letters or more, or up to nine digits. A search for one leading class skips other text quickly."""
_MARKED_NAME = lazy_regex(r"(?<=[A-Za-z])[A-Z][A-Za-z]+|\d{1,9}")
"""What a translation keeps even between two Latin languages: numbers, and names with an inner capital."""
_BETWEEN_DOLLARS = lazy_regex(r"\$([^$]+)(?=\$)")
_FORMULA = lazy_regex(
    r"""
    `[^`]*` | \\\$            # skipped: `$HOME` and \$
    | \$\$?([^$`]+)\$\$?      # $x^2$ or $$x^2$$
    """,
    re.VERBOSE,
)


def prose_size(block: Block, languages: Languages) -> float:
    """Return the size of a block's text, in characters of English. It may hold text of either language."""
    text = block.text
    if text.isascii():
        return len(text)
    source_language, target_language = languages
    if source_language.latin:
        return target_language.size(text)
    if target_language.latin:
        return source_language.size(text)
    return scripts.size(text)


def find_formulas(block: Block) -> list[str]:
    """Return a block's inline math: what stands between dollar signs and is neither prose nor code."""
    if "$" not in block.source or block.kind in VERBATIM:
        return []
    prose = set(_BETWEEN_DOLLARS.findall(block.text))
    return [formula for formula in _FORMULA.findall(block.source) if formula and formula not in prose]


def count_sentences(block: Block, language: Language) -> int:
    """Count the sentences of a block. A listing or a formula counts as one."""
    return 1 if block.kind in VERBATIM else 1 + len(re.findall(language.sentence_end, block.text))


def normalize_digits(text: str, language: Language) -> str:
    """Return a text with ASCII digits, if its language may use others."""
    return text if language.latin or language is CHINESE else to_ascii_digits(text)


def usual_ratio(languages: Languages) -> float:
    """Return the size of a translation divided by that of its source, if nothing more is known."""
    source_language, target_language = languages
    return target_language.wordiness / source_language.wordiness


def has_fitted_sizes(languages: Languages) -> bool:
    """Say whether the two languages' sizes were fitted to each other, so that there is no ratio to learn."""
    return {*languages} == {CHINESE, ENGLISH}


def estimate_page_ratio(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> float:
    """Estimate the ratio of sizes for a page that is not aligned yet, from each side's mean paragraph.

    The result lies between that and the usual ratio. A page that is short, or whose sides differ in their
    number of paragraphs, counts for little.
    """
    usual = usual_ratio(languages)
    if has_fitted_sizes(languages):
        return usual
    source_sizes = [prose_size(block, languages) for block in source if block.kind in PROSE]
    target_sizes = [prose_size(block, languages) for block in target if block.kind in PROSE]
    if not (sum(source_sizes) and sum(target_sizes)):
        return usual
    source_mean = sum(source_sizes) / len(source_sizes)
    target_mean = sum(target_sizes) / len(target_sizes)
    evidence = min(len(source_sizes), len(target_sizes)) / (1 + abs(len(source_sizes) - len(target_sizes)))
    trust = evidence / (evidence + weights.HABIT_BLOCKS)
    return float(usual ** (1 - trust) * (target_mean / source_mean) ** trust)


def may_be_counterparts(source: Block, target: Block, languages: Languages, ratio: float) -> bool:
    """Take a quick look at two blocks of one kind: at their size, links, formulas, code and Latin words.

    `ratio` is the expected size of a translation divided by that of its source.
    """
    if source.fingerprint == target.fingerprint:
        return True
    if source.kind in VERBATIM:
        ends = weights.CODE_ENDS
        return source.text[:ends] == target.text[:ends] or source.text[-ends:] == target.text[-ends:]
    source_language, target_language = languages
    source_size = source_language.size(source.text)
    target_size = target_language.size(target.text) / ratio
    if not sizes_fit(source_size, target_size, weights.SIZE_SLACK) or len(source.links) != len(target.links):
        return False
    has_dollars = "$" in source.source or "$" in target.source
    if has_dollars and abs(source.source.count("$") - target.source.count("$")) > 1:
        return False
    if source.code != target.code and not _share_most_code(source, target):
        return False
    if len(source.code) > 1 and source.kind is Kind.PARAGRAPH:
        return True  # several shared code spans are evidence enough
    if source_language.latin:
        return _are_names_kept(target.text, target_language, source.text, source_language)
    return _are_names_kept(source.text, source_language, target.text, target_language)


def look_alike(source: Block, target: Block, languages: Languages) -> bool:
    """Say whether two blocks may be counterparts, where nothing is known of the rest of their pages."""
    return source.kind is target.kind and may_be_counterparts(
        source, target, languages, usual_ratio(languages)
    )


def sizes_fit(first: float, second: float, slack: float) -> bool:
    """Say whether two sizes are close enough for a text and its translation, if `slack` is added to both."""
    return weights.LEAST_SIZE_RATIO < (first + slack) / (second + slack) < weights.MOST_SIZE_RATIO


def _share_most_code(source: Block, target: Block) -> bool:
    source_spans = set(source.code)
    target_spans = set(target.code)
    return len(source_spans ^ target_spans) <= len(source_spans & target_spans) * weights.CODE_UNSHARED


def _are_names_kept(text: str, language: Language, counterpart: str, counterpart_language: Language) -> bool:
    """Say whether the Latin words and the numbers early in a text come early in its counterpart too."""
    opening = normalize_digits(text, language)[: weights.NAMES_FROM]
    if language.latin and counterpart_language.latin:
        opening = " ".join(_MARKED_NAME.findall(opening))
    names = _NAME.findall(opening.lower().replace(",", ""))
    if not names:
        return True
    searched = normalize_digits(counterpart, counterpart_language)[: weights.NAMES_WITHIN]
    return all(map(searched.lower().replace(",", "").__contains__, names))
