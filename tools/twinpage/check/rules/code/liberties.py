"""Ways in which people change code without changing what it teaches. Each is weaker evidence of a fault."""

import re
from collections import Counter
from itertools import pairwise

from twinpage.check.case import Case
from twinpage.check.local import is_local_address
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.listings import same_but_translated
from twinpage.check.rules.code.wording import Wording
from twinpage.language.tags import normalize_spelling
from twinpage.runtime.regex import lazy_regex

_PROMPT = lazy_regex(
    r"""
    ^[ \t]*+(?:
        (?:\([\w.-]+\)\ )? \[?[\w.-]+@[\w.-]+[^$\#\n]{0,40}[$\#]   # (venv) ann@host:~$
      | (?:PS\ )?[A-Z]:\\[^>\n]{0,80}>                             # C:\work>
      | (?:[A-Za-z]{2,12}|>>)?>                                    # mysql>, >>> and >
      | [$%❯➜] | \.\.\.
    )[ \t]++(?=\S)
    """,
    re.VERBOSE | re.MULTILINE,
)
_FORMATTERS_CHOICE = lazy_regex(
    r"""
      ["'`;,]                                  # quotes around a key, and what ends a line
    | [\\^][ \t]*+$                            # a wrapped command
    | (?<=[=:(<])\s*+\|(?=\s)                  # the bar that opens a wrapped union
    | (?<=\d)_(?=\d)                           # 1_000
    | /(?=>)                                   # <br/>
    | (?<=-{2})-++                             # a rule that is as wide as its column
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPTIONAL_QUOTES = lazy_regex(
    r"""
      ["'](?P<key>\w+)["'](?=\s*:)                      # "name": 1
    | (?<=[:=-]\ )["'](?P<value>[^"'\n]*)["']$          # - term: "a value of YAML"
    | ;$
    """,
    re.VERBOSE | re.MULTILINE,
)
_NEEDLESS_BRACKETS = lazy_regex(r"(?<=\$)\{(\w+)\}|(?<![\w)\]>])\((\w+)\)(?=\s*=>)")
"""As in `${HOME}` and `(item) => item.id`."""
_IMPORT = lazy_regex(r"(?m)^\s*(?:import|from \S+ import|use|using|#include|.*\brequire)\b")
_FLAG = lazy_regex(r"--?[A-Za-z]")
_PATH_START = lazy_regex(r"""(?<![^\s"'=(:])(?:\.\.?/|[@~]?/(?!/))+""")
_PLACEHOLDER = lazy_regex(r"(?<![\w)])<[^\W\d][^<>=\n]{0,40}>|<[^\W\d]\w*+(?:-\w++)++>")
_WORD = lazy_regex(r"[^\W\d_][^\W\d_A-Z]++|[A-Z]++(?![a-z])|[^\W\d_]")
_LABEL = lazy_regex(r"[A-Z][a-z]++(?: [A-Za-z]++)++")
_PLAIN_WORDS = lazy_regex(r"[A-Za-z]++(?:[-+:][A-Za-z0-9 ]*+|\d\W*+| [A-Za-z]++)++")
_SHOWN = lazy_regex(
    r"""
      >[^<>]*+<                                    # <p>loading</p>
    | "[^"\n]*?(?:\ |\.\.\.|[!?])[^"\n]*+"         # a string that reads as a message
    | '[^'\n]*?(?:\ |\.\.\.|[!?])[^'\n]*+'
    """,
    re.VERBOSE,
)
_SAMPLE_WORD = lazy_regex(
    r"""
    (?:my|your|some|example|sample)\w* | our | this | here | new | old | first | second | other | foo | bar
    | hello | world | \w*names? | (?:file|folder|user|key|value|word|message)s?
    | app | project | directory | path | to | password | secret | text | title | topic | domain | server
    """,
    re.VERBOSE,
)
"""English words that stand where readers put their own."""


def liberty(case: Case, wording: Wording, code: tuple[str, str], foreign: str) -> CodeKinds | None:
    """The kind of liberty that explains all that differs between two pieces of code, if any does."""
    one, other = (_PROMPT.sub("", side) for side in code)
    if (one, other) != code and same_but_translated(one, other, foreign):
        return CodeKinds.PROMPT
    if same_but_translated(_with_optional_quotes_out(one), _with_optional_quotes_out(other), foreign):
        return CodeKinds.FORMAT
    if re.search(foreign, one + other) and same_but_translated(_ungrouped(one), _ungrouped(other), foreign):
        return CodeKinds.FORMAT
    if _has_other_samples(wording, one, other):
        return CodeKinds.SAMPLE
    one, other = _unformatted(one), _unformatted(other)
    if "".join(one.split()) == "".join(other.split()) and _words(one) == _words(other):
        return CodeKinds.FORMAT
    if _has_flags_reordered(one, other) or _has_imports_reordered(one, other):
        return CodeKinds.ORDER
    return CodeKinds.REGIONAL if _uses_local_site(case, code) else None


def may_be_translated(wording: Wording, one: str, other: str) -> bool:
    """Whether two pieces of plain text differ only in words, and one side's seem to be no English."""
    ours, theirs = (set(_WORD.findall(side.lower())) for side in (one, other))
    is_reworded = wording.are_translations(0, ours - theirs) or wording.are_translations(1, theirs - ours)
    return is_reworded and _fixed_parts(one) == _fixed_parts(other)


def only_more_imports(one: str, other: str) -> bool:
    """Whether one of two MDX pages imports more than the other. That shows on neither."""
    ours, theirs = set(_words(one)), set(_words(other))
    return bool(_IMPORT.match(one or other)) and (ours <= theirs or theirs <= ours)


def only_more_context(one: str, other: str) -> bool:
    """Whether one span has the whole of the other and no further flag, as `<Card>` has `Card`."""
    shorter, longer = sorted((one, other), key=len)
    rest = re.split(rf"(?<![\w./-]){re.escape(shorter)}(?![\w./-])", longer, maxsplit=1)
    return len(rest) == 2 and not any(map(_FLAG.match, " ".join(rest).split()))


def only_plain_words(one: str, other: str) -> bool:
    """Whether two spans are labels, such as `Save As`, or the same words in other capitals."""
    if _LABEL.fullmatch(one) and _LABEL.fullmatch(other):
        return True
    return one.lower() == other.lower() and bool(_PLAIN_WORDS.fullmatch(one))


def without_bearings(text: str) -> str:
    """Drop where a path starts, and left and right. They change with a page's folder and its script."""
    return _PATH_START.sub("", text).replace("left", "right")


def _with_optional_quotes_out(code: str) -> str:
    """Other quotes stay, as they show how far a translated text reaches."""
    return _OPTIONAL_QUOTES.sub(lambda match: match["key"] or match["value"] or "", code)


def _ungrouped(code: str) -> str:
    """A long message is wrapped in brackets, and a translated placeholder may be in other ones."""
    return re.sub(r"[()]", " ", re.sub(r"\{([\w-]+)\}", r"<\1>", code))


def _unformatted(code: str) -> str:
    opened = _NEEDLESS_BRACKETS.sub(lambda match: match[1] or match[2], code)
    return _FORMATTERS_CHOICE.sub(lambda match: " " if match[0] in ",;" else "", opened)


def _words(code: str) -> list[str]:
    return re.findall(r"\w+", code)


def _has_flags_reordered(one: str, other: str) -> bool:
    ours, theirs = (re.split(r"\||&&", side) for side in (one, other))
    return len(ours) == len(theirs) and all(map(_is_same_command, ours, theirs))


def _is_same_command(one: str, other: str) -> bool:
    """Whether at most the flags changed places, each with its value."""
    ours, theirs = ([_with_letters_sorted(word) for word in side.split()] for side in (one, other))
    if sorted(ours) != sorted(theirs):
        return False
    values = [_flag_values(side) for side in (ours, theirs)]
    return _operands(ours, values) == _operands(theirs, values) and _agree(*values)


def _with_letters_sorted(word: str) -> str:
    return "".join(sorted(word)) if re.fullmatch("-[A-Za-z]{2,4}", word) else word


def _flag_values(words: list[str]) -> set[tuple[str, str]]:
    """Each flag with the word after it, unless that is a flag too."""
    return {(flag, word) for flag, word in pairwise(words) if _FLAG.match(flag) and not _FLAG.match(word)}


def _operands(words: list[str], values: list[set[tuple[str, str]]]) -> list[str]:
    taken = {word for _, word in values[0] & values[1]}
    return [word for word in words if not _FLAG.match(word) and word not in taken]


def _agree(ours: set[tuple[str, str]], theirs: set[tuple[str, str]]) -> bool:
    """Whether no flag has one value here and another there."""
    return {flag for flag, _ in ours - theirs}.isdisjoint(flag for flag, _ in theirs - ours)


def _has_imports_reordered(one: str, other: str) -> bool:
    lines = [line for line in f"{one}\n{other}".split("\n") if not re.fullmatch(r"[\w\s{}()]*", line)]
    is_about_imports = all(_IMPORT.match(line) or " from " in line for line in lines)
    return is_about_imports and bool(_IMPORT.search(one)) and set(_words(one)) == set(_words(other))


def _has_other_samples(wording: Wording, one: str, other: str) -> bool:
    """Whether only placeholders differ, or sample names that were put into a language in Latin letters."""
    bare = [_PLACEHOLDER.sub("<>", side) for side in (one, other)]
    is_placeholder = bare[0].split() == bare[1].split()
    if _fixed_parts(one) != _fixed_parts(other):
        return False
    ours, theirs = (Counter(word.lower() for word in _WORD.findall(side)) for side in (one, other))
    spare = set(ours - theirs), set(theirs - ours)
    if is_placeholder and not any(spare):
        return one.lower() != other.lower()  # a tag in other capitals is another tag
    for side in (0, 1):
        old, new = spare[1 - side], spare[side]
        if not (old and wording.are_translations(side, new)):
            continue
        shown = " ".join(_SHOWN.findall((one, other)[side])).lower()
        is_text = is_placeholder or new <= set(_WORD.findall(shown))
        if is_text or any(map(_SAMPLE_WORD.fullmatch, old)) or wording.echo_prose(side, new):
            return True
    return False


def _fixed_parts(code: str) -> list[str]:
    """What no translation of a name changes: flags, numbers and operators."""
    return re.findall(r"(?<!\S)--?[A-Za-z][\w-]*|\d+|[=+*|&(){}\[\]]", code)


def adds_locale(case: Case, code: tuple[str, str]) -> bool:
    """Whether one side has lines of its own that set its language, as in `locale("zh-cn")`."""
    for own, other, language in zip(code, code[::-1], case.pair.languages, strict=True):
        words = {normalize_spelling(word) for word in re.findall(r"[A-Za-z]{2}[-_]?[A-Za-z]{2,4}\b", own)}
        if not other and not words.isdisjoint(language.tags):
            return True
    return False


def _uses_local_site(case: Case, code: tuple[str, str]) -> bool:
    """Whether only one side has an address in its readers' part of the world, such as a mirror."""
    for own, other, language in zip(code, code[::-1], case.pair.languages, strict=True):
        addresses = re.findall(r"https?://[\w.-]+", own)
        if any(address not in other and is_local_address(address, language) for address in addresses):
            return True
    return False
