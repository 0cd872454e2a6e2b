"""English."""

import re
from collections.abc import Iterator

from twinpage.language.model import Bounds, Language
from twinpage.language.units import Reading, or_times, read_hour, times


def _number_words(words: str, start: int = 1, step: int = 1) -> dict[str, int]:
    """Give the words consecutive values."""
    return {word: start + step * index for index, word in enumerate(words.split())}


_CARDINALS = {
    **_number_words("zero one two three four five six seven eight nine ten eleven twelve", 0),
    **_number_words("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
    **_number_words("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
_NUMBERS = {
    **_CARDINALS,
    **_number_words(
        "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 0
    ),
    **_number_words(
        "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13
    ),
}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_MONTHS = _number_words(
    "january february march april may june july august september october november december"
)
_IMPLIED_VALUES = {
    **_MONTHS,
    **_number_words("jan feb mar apr may jun jul aug sep oct nov dec"),
    **_number_words("once twice thrice"),
    **_number_words("single double triple quadruple"),
    **_number_words("singly doubled tripled quadrupled"),
    **_number_words("unary binary ternary"),
    **_number_words("i ii iii iv v vi vii viii ix x"),
    **dict.fromkeys(("no", "none", "empty", "nothing", "scratch"), 0),
    **dict.fromkeys(("a", "an", "each", "every", "per", "another", "increment", "decrement"), 1),
    **dict.fromkeys(("both", "pair", "couple", "dual", "doubles", "doubling", "square", "squared"), 2),
    "sept": 9,
    "quarter": 4,
    "octal": 8,
    "decimal": 10,
    "decade": 10,
    "hex": 16,
    "hexadecimal": 16,
}
"""Words that are no numerals, but that a translation may render as one."""
_GRAMMAR_WORD = (
    r"\b(?:the|an?|is|are|was|be|to|of|in|on|for|with|from|by|as|and|or|not|if|when|that|this|these|it|its"
    r"|you|your|we|can|will|should|has|have|use|but|then|there|how|what)\b"
)


def _read_decade(value: float) -> tuple[float, ...]:
    """Read a numeral before "s". The 1980s are also the 80s of the 20th century."""
    is_decade = 1000 < value < 2100 and value % 10 == 0
    return (value, value % 100, value // 100 + 1) if is_decade else (value,)


_UNITS: dict[str, Reading] = {
    **{word: times(factor) for word, factor in _SCALES.items()},
    **dict.fromkeys(("second", "seconds"), or_times(1000)),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), or_times(60)),
    **dict.fromkeys(("h", "hour", "hours"), or_times(60, 3600)),
    **dict.fromkeys(("day", "days"), or_times(24)),
    **dict.fromkeys(("week", "weeks"), or_times(7)),
    **dict.fromkeys(("year", "years"), or_times(12)),
    **dict.fromkeys(("pm", "p.m"), read_hour),
    "percent": or_times(0.01),
    "bn": times(10**9),
    "s": _read_decade,
}
_DURATIONS = {
    **dict.fromkeys(("millisecond", "milliseconds"), "ms"),
    **dict.fromkeys(("second", "seconds"), "s"),
    **dict.fromkeys(("minute", "minutes"), "min"),
    **dict.fromkeys(("hour", "hours"), "h"),
    **dict.fromkeys(("day", "days"), "d"),
}
_LARGEST_MULTIPLIER = 10**15  # keeps a run of "million million …" within a float
_CLAUSE_WORDS = 3
_IRREGULAR_FORMS = {("is", "are"), ("was", "were"), ("has", "have"), ("do", "does"), ("a", "an")}


class English(Language):
    """Has its own units and words for numbers, so it never loads CLDR for numbers."""

    code = "en"
    other_labels = ("english version", "英文", "英文版")
    generated_banner = (
        r"(?i)^\W*(?:this \w+ (?:is|was) )?(?:auto(?:matically)?[- ]?|machine[- ])?(?:generated|translated)"
        r" from (?:the \w+ (?:source|original)|.{0,200}do not edit)"
    )
    source_banner = r"(?i)^\W*this (?:file|page|document|note) is the .{0,40}source of truth"
    upkeep = "edit modif generat translat source overwrit"
    switch_caption = "languages?|translations?|read (?:this )?in"
    letter_pattern = r"[A-Za-z]"
    # The sign comes before the look-behinds, so that a search skips other text quickly.
    sentence_end = r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)[\"'”’)]*\s+(?=\S)"
    unfinished = r"\b(?:the|an?|and|or|of|your|its)"
    finished = r"\betc"
    example = r"(?i:\b(?:e\.g\.|such as|like|example|instance|sentence|phrase|text|input|output))[,:]?\s"
    wordiness = 1.0
    decimal = "."
    units = _UNITS
    durations = _DURATIONS
    ones = r"\b(?:once|first|single|each|an? (?:hour|day|week|month|year))\b"
    bounds = Bounds(
        above="(?:(?:more|greater|higher|deeper|later|newer) than|over|above) #",
        at_least="at least #|#(?: [a-z]+)? (?:or|and) (?:more|later|newer|higher|above|up)",
        below="(?:(?:less|fewer|lower|earlier|older) than|under|below) #",
        at_most="(?:at most|up to) #|#(?: [a-z]+)? (?:or|and) (?:less|fewer|earlier|older|lower|below)",
    )
    minus = ("minus", "negative")
    counts = (
        rf"\b(?:{'|'.join(_CARDINALS)})\b(?![ -](?:{'|'.join(_SCALES)}))"  # "three", but not "three hundred"
        rf"|\b(?:{'|'.join(_MONTHS)})(?= \d)"  # "may 5"
    )

    def are_forms_of_one_word(self, first: str, second: str) -> bool:
        """Tell whether one word is the other's plural or -ing form, or they are a pair such as is and are."""
        short, long = sorted((first, second), key=len)
        if (short, long) in _IRREGULAR_FORMS:
            return True
        forms = [f"{short}s", f"{short}es", f"{short.removesuffix('y')}ies"]
        forms += [f"{short.removesuffix('e')}ing", f"{short}{short[-1]}ing"]
        return len(short) >= 3 and short.isalpha() and long in forms

    def size(self, text: str) -> float:
        """Count the characters, since English is the unit of size."""
        return len(text)

    def find_keywords(self, text: str) -> list[str]:
        """Return the text's own words, in lower case."""
        return re.findall(r"[a-z]{2,}", text.lower())

    def find_clauses(self, text: str) -> Iterator[str]:
        """Yield the runs that have several words in lower case, and a word such as "the" or "is"."""
        # Names and titles capitalise their words, and lists of terms lack the small ones.
        for run in re.findall(r"[A-Za-z][ -~\n’—–]*", text):
            if len(re.findall(r"\b[a-z]+\b", run)) >= _CLAUSE_WORDS and re.search(_GRAMMAR_WORD, run):
                yield run.strip()

    def read_spelled_values(self, text: str) -> Iterator[float]:
        """Yield the value of each number word, and of the number that the words so far make together."""
        # In "two thousand three hundred", `thousands` ends as 2000 and `rest` as 300.
        thousands = rest = 0
        for word in re.findall(r"[a-z]+", text.lower()):
            stem = word.removesuffix("fold").removesuffix("s")
            if stem in _NUMBERS:
                rest += _NUMBERS[stem]
                yield from {_NUMBERS[stem], thousands + rest}
            elif stem in _SCALES:
                rest = min(rest or 1, _LARGEST_MULTIPLIER) * _SCALES[stem]
                yield from {rest, thousands + rest}
                if _SCALES[stem] >= 1000:
                    thousands += rest
                    rest = 0
            elif word != "and":
                thousands = rest = 0
                if word in _IMPLIED_VALUES:
                    yield _IMPLIED_VALUES[word]
                elif word in ("half", "halve", "halves", "halved"):
                    yield from (0.5, 50, 1, 2)
