"""Ways in which people change code without changing what it teaches, such as by a prompt or a formatter.

A difference that one of these explains is weaker evidence of a fault, so it gets a milder kind.
"""

import re

from twinpage.check.case import Case
from twinpage.check.local import is_local_address
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.matching import differ_only_in_translation
from twinpage.check.rules.code.order import has_reordered_flags, has_reordered_imports
from twinpage.check.rules.code.samples import differ_only_in_samples
from twinpage.check.rules.code.wording import Wording
from twinpage.language import Language
from twinpage.language.tags import normalize_spelling
from twinpage.links.addresses import strip_language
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
_FORMATTING = lazy_regex(
    r"""
      ["'`;,]                                  # quotes around a key, and what ends a line
    | [\\^][ \t]*+$                            # a wrapped command
    | (?<=[=:(<])\s*+\|(?=\s)                  # the bar that opens a wrapped union
    | (?<=\d)_(?=\d)                           # 1_000
    | /(?=>)                                   # <br/>
    | (?<=-{2})-++                             # a drawn line that is as wide as its column
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPTIONAL_SIGNS = lazy_regex(
    r"""
      ["'](?P<key>\w+)["'](?=\s*:)                      # "name": 1
    | (?<=[:=-]\ )["'](?P<value>[^"'\n]*)["']$          # - term: "a value of YAML"
    | ;$                                                # the end of a statement
    """,
    re.VERBOSE | re.MULTILINE,
)
_NEEDLESS_BRACKETS = lazy_regex(
    r"""
      (?<=\$) \{(?P<variable>\w+)\}                     # ${HOME}
    | (?<![\w)\]>]) \((?P<parameter>\w+)\) (?=\s*=>)    # (item) => item.id
    """,
    re.VERBOSE,
)
_POSSIBLE_LOCALE = lazy_regex(r"[A-Za-z]{2}[-_]?[A-Za-z]{2,4}\b")


def find_liberty(case: Case, wording: Wording, source: str, target: str, translated: str) -> CodeKinds | None:
    """Return the kind of liberty that explains all that differs between two pieces of code, if any does."""
    bare_source = _PROMPT.sub("", source)
    bare_target = _PROMPT.sub("", target)
    has_prompt = bare_source != source or bare_target != target
    if has_prompt and differ_only_in_translation(bare_source, bare_target, translated):
        return CodeKinds.PROMPT
    if _is_reformatted_translation(bare_source, bare_target, translated):
        return CodeKinds.FORMAT
    if differ_only_in_samples(wording, bare_source, bare_target):
        return CodeKinds.SAMPLE
    bare_source = _remove_formatting(bare_source)
    bare_target = _remove_formatting(bare_target)
    if _differ_only_in_spaces(bare_source, bare_target):
        return CodeKinds.FORMAT
    if has_reordered_flags(bare_source, bare_target) or has_reordered_imports(bare_source, bare_target):
        return CodeKinds.ORDER
    source_language, target_language = case.pair.languages
    if _adds_local_site(source, target, source_language) or _adds_local_site(target, source, target_language):
        return CodeKinds.REGIONAL
    return None


def names_own_language(case: Case, code: str) -> bool:
    """Say whether the code has the tag of one of the pair's languages, as in `docs/zh-CN/`."""
    return strip_language(code, case.pair) != code


def adds_locale(case: Case, source: str, target: str) -> bool:
    """Say whether only one side has lines here, and they set its language, as `locale("zh-cn")` does."""
    if source and target:
        return False
    language = case.pair.source_language if source else case.pair.target_language
    words = _POSSIBLE_LOCALE.findall(source or target)
    return any(normalize_spelling(word) in language.tags for word in words)


def _is_reformatted_translation(source: str, target: str, translated: str) -> bool:
    """Say whether only translated text differs, and the quotes or brackets that a formatter may choose."""
    if differ_only_in_translation(_remove_optional_signs(source), _remove_optional_signs(target), translated):
        return True
    if not re.search(translated, source + target):
        return False
    return differ_only_in_translation(_remove_grouping(source), _remove_grouping(target), translated)


def _remove_optional_signs(code: str) -> str:
    """Remove the quotes that a key or a YAML value may do without. Others show where a translation ends."""
    return _OPTIONAL_SIGNS.sub(r"\g<key>\g<value>", code)


def _remove_grouping(code: str) -> str:
    """Remove the brackets that wrap a long message, and spell the placeholder `{name}` as `<name>`."""
    return re.sub(r"[()]", " ", re.sub(r"\{([\w-]+)\}", r"<\1>", code))


def _remove_formatting(code: str) -> str:
    code = _NEEDLESS_BRACKETS.sub(r"\g<variable>\g<parameter>", code)
    return _FORMATTING.sub(lambda sign: " " if sign[0] in ",;" else "", code)


def _differ_only_in_spaces(source: str, target: str) -> bool:
    """Say whether only spaces differ, and none of them splits a word."""
    if "".join(source.split()) != "".join(target.split()):
        return False
    return re.findall(r"\w+", source) == re.findall(r"\w+", target)


def _adds_local_site(code: str, other_code: str, language: Language) -> bool:
    """Say whether only `code` has an address in its readers' part of the world, such as a mirror."""
    addresses = re.findall(r"https?://[\w.-]+", code)
    own_addresses = [address for address in addresses if address not in other_code]
    return any(is_local_address(address, language) for address in own_addresses)
