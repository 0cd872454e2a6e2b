"""Run fidelity rules on a Chinese and an English text, with either as the source."""

from twinpage.check.case import Case
from twinpage.check.rules import all_rules
from twinpage.language import CHINESE, ENGLISH, language_for
from twinpage.markdown.parse.parser import parse_text
from twinpage.project.config import Config
from twinpage.project.modes import MODES
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.tree import Tree
from twinpage.sync.align import Group, align

ZH, EN = "docs/zh-CN/page.md", "docs/en/page.md"


class Files(Tree):
    def __init__(self, files):
        self._files = files

    @property
    def paths(self):
        return self._files.keys()

    def read(self, path):
        return self._files[path].encode() if path in self._files else None


def findings(name, chinese, english, *, to_chinese=False, files=None, glossary=None, mode="translated"):
    """`name` is a rule, or None for all. In `files`, docs/zh-CN/x and docs/en/x are a pair."""
    files = {ZH: chinese, EN: english, **(files or {})}

    def pair(path):
        twin = path.replace("zh-CN", "en")
        policy = MODES[mode]
        return Pair(twin, path, policy, "docs", ENGLISH, CHINESE) if to_chinese else Pair(path, twin, policy)

    own = pair(ZH)
    source, target = parse_text(files[own.source]), parse_text(files[own.target])
    pages = PageIndex(Files(files), [pair(path) for path in files if "zh-CN" in path])
    groups = align(source.blocks, target.blocks, own.languages)
    return _run(name, Case(own, source, target, groups, pages, Config(glossary=glossary or {})))


def severities(name, chinese, english, **options):
    """What the rule says, which must not depend on which side is the source."""
    forward, backward = (
        [finding.severity for finding in findings(name, chinese, english, to_chinese=reverse, **options)]
        for reverse in (False, True)
    )
    assert forward == backward
    return forward


def lines(found):
    return [(finding.at.line, finding.related.line) for finding in found]


def translated(name, english, other, tag, *, suffix=".md", files=None):
    """What a rule, or all of them, say about an English page and its translation into any language."""
    pair = Pair(
        f"en/page{suffix}", f"{tag}/page{suffix}", MODES["translated"], "docs", ENGLISH, language_for(tag)
    )
    pages = PageIndex(Files({pair.source: english, pair.target: other, **(files or {})}), [pair])
    source, target = pages.document(pair.source), pages.document(pair.target)
    return _run(name, Case(pair, source, target, align(source.blocks, target.blocks, pair.languages), pages))


def generated(name, source, target, source_tag, target_tag, mode="generated"):
    """What a rule says about a block and its translation in a generated page, as (severity, message)."""
    languages = language_for(source_tag), language_for(target_tag)
    pair = Pair("source.md", "target.md", MODES[mode], "docs", *languages)
    pages = PageIndex(Files({pair.source: source, pair.target: target}), [pair])
    ours, theirs = pages.document(pair.source), pages.document(pair.target)
    groups = [Group((one,), (other,)) for one, other in zip(ours.blocks, theirs.blocks, strict=True)]
    return [(each.severity, each.message) for each in _run(name, Case(pair, ours, theirs, groups, pages))]


def _run(name, case):
    rules = [all_rules()[name]] if name else [rule for rule in all_rules().values() if rule.reads == "texts"]
    return [finding for rule in rules for finding in rule.findings(case, case.config)]
