"""The generic language, which serves any tag. A subclass in a file of its own knows more."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from twinpage.language import scripts
from twinpage.language.common_words import find_word_list
from twinpage.language.tags import ALIASES, Facts, LanguageTag, common_languages, lineage, normalize_spelling
from twinpage.language.units import TIME_READINGS, Reading, or_times, times

if TYPE_CHECKING:
    from twinpage.language.number_words import NumberWords

_BETWEEN_LATIN_LETTERS = r"[ -~\n’«»¿¡—–]"
_BETWEEN_OTHER_LETTERS = r"[ -@\n«»—–،\u200c]"  # no Latin letter, which would be part of a name
_CLAUSE_WORDS = 3
_CLAUSE_WORDS_WITHOUT_LIST = 5  # with no common words to go by, length is the only sign
_UNSPACED_CLAUSE_LENGTH = 20  # characters

_SHORTEST_MAGNITUDE = 3  # Latin letters. A shorter word, such as "M" or "mi", may mean something else too


class Bounds(NamedTuple):
    """Regular expressions for the ways to state a limit, in lower case, with `#` for its number."""

    above: str = ""
    at_least: str = ""
    below: str = ""
    at_most: str = ""


class Language:
    """What twinpage knows about one language. A subclass overrides the attributes that it knows better.

    Get one from `language_for`, which keeps one object for each language, so that `is` compares them.
    The default pattern `(?!)` matches nothing.
    """

    code = ""
    """Its BCP 47 tag. A subclass sets the tag that it serves, regional forms included."""
    other_labels: tuple[str, ...] = ()
    """How a link to it may read, besides its name in itself and in English. In lower case."""
    names: Mapping[str, str] = {}
    """What it calls other languages, by code, where that is not what CLDR says."""
    banner = "Generated from the {language} source {link}. Do not edit by hand."
    """The banner of a generated page in this language, with `{language}` and `{link}` to fill in."""
    generated_banner = ""
    """A regular expression for a remark that the page is generated from another."""
    source_banner = ""
    """A regular expression for a remark that the page is the source of another."""
    upkeep = ""
    """The stems of words such as "edit" and "generated", in lower case. Each sentence of a banner has one."""
    switch_caption = ""
    """A regular expression for the word before the colon in a language-switch line, in lower case."""
    sentence_end = r"(?:[。！？]+|[.!?؟۔।։።။។][\"'”’»)]*\s)\s*(?=\S)"
    """A regular expression for the end of a sentence that another follows."""
    unfinished = "(?!)"
    """A regular expression for the words that no sentence ends in."""
    finished = "(?!)"
    """A regular expression for the words that end a sentence even with no full stop."""
    noun_items = False
    """Whether its list items often end in a noun, with no full stop, where others have a sentence."""
    example = ""
    """A regular expression for the words that bring in an example, which may be in any language."""
    wordiness = 1.13
    """The usual `size` of its text divided by that of the English. A page's own ratio may overrule it."""
    minus: tuple[str, ...] = ()
    """Words that may make the numeral after them negative, in lower case."""
    counts = "(?!)"
    """A regular expression for a number in words that is plainly meant as one: "three", but not "a"."""
    ones = "(?!)"
    """A regular expression for its other words that plainly mean 1, such as "once" and "first"."""
    inflects = True
    """Whether its words change their form for number and person."""
    counts_in_digits = False
    """Whether it writes even "once" and "first" in digits."""
    bounds = Bounds()
    """How it says "more than 5", "at least 5" and so on."""
    number_words = ""
    """Its words for numbers, as in `1 uno una; 2 dos segund*`. A word that ends in `*` is a stem."""
    other_units: Mapping[str, Reading] = {}
    """The words after a numeral that CLDR does not list, or that need another reading."""

    def __init__(self, tag: LanguageTag) -> None:
        self.tag = tag
        self.code = str(tag)

    def __repr__(self) -> str:
        return f"<Language {self.code}>"

    def __reduce__(self) -> tuple[object, tuple[type, LanguageTag]]:
        return get_instance, (type(self), self.tag)

    @cached_property
    def facts(self) -> Facts:
        """Its script, region and names. Only a language that is not a common one loads CLDR for them."""
        if self.code in common_languages():
            return common_languages()[self.code]
        from twinpage.language import cldr

        return cldr.find_facts(self.tag)

    @property
    def name(self) -> str:
        """Its name in English, for messages."""
        return self.facts.name

    @property
    def own_name(self) -> str:
        """Its name as a language menu shows it: "Español"."""
        return self.facts.own_name[0].title() + self.facts.own_name[1:]

    def name_of(self, other: "Language") -> str:
        """Return what it calls another language, for its banner."""
        if other.code in self.names:
            return self.names[other.code]
        if self.banner == Language.banner:  # The banner is the English one.
            return other.name
        from twinpage.language import cldr

        return cldr.find_name(self.tag, other.tag)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """How paths and URLs name it, in lower case and with `-` for `_`."""
        names = [self.code]
        if base := common_languages().get(self.tag.language):
            names += [self.tag.language, f"{self.tag.language}-{base.region}"]
        names += [alias for alias, code in ALIASES.items() if code == self.code]
        return tuple(dict.fromkeys(map(normalize_spelling, names)))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """How the link to it reads in a language-switch line, in lower case."""
        return self.own_name.lower(), self.name.lower(), *self.other_labels

    @cached_property
    def script_code(self) -> str:
        """Its script's ISO 15924 code, such as `Latn`."""
        if self.tag.script:
            return self.tag.script
        for code in lineage(self.tag):
            if code in common_languages():
                return common_languages()[code].script
        return self.facts.script

    @cached_property
    def latin(self) -> bool:
        """Whether it has Latin letters. If not, its Latin words are names that a translation keeps."""
        return self.script_code == "Latn"

    @property
    def spaced(self) -> bool:
        """Whether it puts spaces between words."""
        return self.script_code not in scripts.UNSPACED

    @property
    def direction(self) -> Literal["ltr", "rtl"]:
        """The direction of its text, as HTML's `dir` takes it."""
        return "rtl" if self.script_code in scripts.RIGHT_TO_LEFT else "ltr"

    @cached_property
    def letter_pattern(self) -> str:
        """A regular expression for one of its letters."""
        return scripts.letter_pattern(self.script_code)

    @cached_property
    def common_words(self) -> frozenset[str]:
        """Its articles, prepositions and the like. Empty if twinpage has no list for it."""
        return find_word_list(self.tag)

    @cached_property
    def decimal(self) -> str:
        """Its decimal mark."""
        from twinpage.language import cldr

        return cldr.find_decimal_mark(self.tag)

    @cached_property
    def units(self) -> Mapping[str, Reading]:
        """The words after a numeral that bear on its value, in lower case."""
        from twinpage.language import cldr

        units = {word: TIME_READINGS[symbol] for word, symbol in self.durations.items()}
        for word, factor in cldr.find_magnitudes(self.tag).items():
            if len(word) <= 1 and word.isascii():
                continue
            is_ambiguous = self.latin and len(word) < _SHORTEST_MAGNITUDE
            units[word] = or_times(factor) if is_ambiguous else times(factor)
        return {**units, **self.other_units}

    @cached_property
    def durations(self) -> Mapping[str, str]:
        """Its words for `ms`, `s`, `min`, `h` and `d`. A numeral means something else with each."""
        from twinpage.language import cldr

        return cldr.find_durations(self.tag)

    @property
    def reads_number_words(self) -> bool:
        """Whether twinpage knows its words for numbers. If not, any word may stand for a small number."""
        return bool(self.number_words) or type(self).read_spelled_values is not Language.read_spelled_values

    def are_forms_of_one_word(self, first: str, second: str) -> bool:
        """Tell whether two words in lower case differ only as "key" and "keys" do, or "use" and "using"."""
        return False

    def size(self, text: str) -> float:
        """Estimate how many characters of English say as much as this text, going by its script alone."""
        return scripts.size(text)

    def find_clauses(self, text: str) -> Iterable[str]:
        """Yield the stretches of a text that read as this language's clauses, and not as names or terms."""
        between_letters = _BETWEEN_LATIN_LETTERS if self.latin else _BETWEEN_OTHER_LETTERS
        for run in re.findall(f"{self.letter_pattern}(?:{self.letter_pattern}|{between_letters})*", text):
            if self._is_clause(run):
                yield run.strip()

    def _is_clause(self, run: str) -> bool:
        """Tell whether a run of the language's letters is long enough, and has one of its common words."""
        words = [word for word in run.split() if not word[0].isupper()]
        is_long = len(words) >= _CLAUSE_WORDS if self.spaced else len(run) >= _UNSPACED_CLAUSE_LENGTH
        if not is_long:
            return False
        if self.common_words:
            return not self.common_words.isdisjoint(words)
        return len(words) >= _CLAUSE_WORDS_WITHOUT_LIST or not self.spaced

    def find_keywords(self, text: str) -> Iterable[str]:
        """Return English words for what a text is about. They help to align blocks, but are optional."""
        return ()

    def read_spelled_values(self, text: str) -> Iterable[float]:
        """Yield every value that the words of a text may stand for, months included.

        A numeral on the other side that has one of these values is not reported.
        """
        words = re.findall(rf"(?:{self.letter_pattern}|\w)+", text.lower())
        return self._number_words.read_values(words)

    @cached_property
    def _number_words(self) -> "NumberWords":
        from twinpage.language import cldr
        from twinpage.language.number_words import NumberWords

        return NumberWords.parse(self.number_words, cldr.find_months(self.tag))


_INSTANCES: dict[LanguageTag, Language] = {}


def get_instance(language_class: type[Language], tag: LanguageTag) -> Language:
    """Return the one object for a language. Unpickling calls this too, so `is` holds across processes."""
    return _INSTANCES.setdefault(tag, language_class(tag))
