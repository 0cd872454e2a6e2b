"""Compare the settings in front matter, which are for the site generator and are not translated."""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.local import is_own_setting
from twinpage.check.passages import report_mismatch, shorten
from twinpage.check.rule import Violation
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.wording import Wording
from twinpage.links.addresses import normalize_code
from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group


def check_setting(case: Case, group: Group, wording: Wording) -> Iterator[Violation]:
    """Report a setting with another value, unless the value is translated text or each page's own."""
    source, target = group.source[0], group.target[0]
    if source.source == target.source or not (source.setting and target.setting):
        return
    if is_own_setting(source.label) or _split_value(source, case.pair) == _split_value(target, case.pair):
        return
    if wording.has_translated_text(source.source, target.source):
        return
    places = case.in_source(source.line), case.in_target(target.line)
    yield report_mismatch(case, group, ([_quote(source)], [_quote(target)]), places, CodeKinds.SETTING)


def _split_value(setting: Block, pair: Pair) -> list[str]:
    """Split a value into words, ignoring its style of quotes and any language folder."""
    return normalize_code(setting.source, pair).replace("'", '"').split()


def _quote(setting: Block) -> str:
    return f"`{setting.label}: {shorten(setting.source)}`"
