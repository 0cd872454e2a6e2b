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
    """A tree of texts in memory, by path."""

    def __init__(self, files):
        self._files = files

    @property
    def paths(self):
        return self._files.keys()

    def read(self, path):
        return self._files[path].encode() if path in self._files else None


def findings(name, chinese, english, *, to_chinese=False, files=None, glossary=None, mode="translated"):
    """Run the named rule, or all of them for None. In `files`, docs/zh-CN/x and docs/en/x are a pair."""
    files = {ZH: chinese, EN: english, **(files or {})}

    def make_pair(chinese_path):
        english_path = chinese_path.replace("zh-CN", "en")
        if to_chinese:
            return _make_pair(english_path, chinese_path, mode, ENGLISH, CHINESE)
        return Pair(chinese_path, english_path, MODES[mode])

    pair = make_pair(ZH)
    source = parse_text(files[pair.source])
    target = parse_text(files[pair.target])
    pages = PageIndex(Files(files), [make_pair(path) for path in files if "zh-CN" in path])
    groups = align(source.blocks, target.blocks, pair.languages)
    return _run(name, Case(pair, source, target, groups, pages, config=Config(glossary=glossary or {})))


def severities(name, chinese, english, **options):
    """Return the severities of the rule's findings, which must not depend on which side is the source."""
    forward = [finding.severity for finding in findings(name, chinese, english, **options)]
    backward = [finding.severity for finding in findings(name, chinese, english, to_chinese=True, **options)]
    assert forward == backward
    return forward


def lines(found):
    """Return the line of each finding in the target and in the source."""
    return [(finding.at.line, finding.related.line) for finding in found]


def translated(name, english, other, tag, *, suffix=".md", files=None):
    """Run a rule, or all of them, on an English page and its translation into any language."""
    pair = _make_pair(f"en/page{suffix}", f"{tag}/page{suffix}", "translated", ENGLISH, language_for(tag))
    pages = PageIndex(Files({pair.source: english, pair.target: other, **(files or {})}), [pair])
    source = pages.document(pair.source)
    target = pages.document(pair.target)
    return _run(name, Case(pair, source, target, align(source.blocks, target.blocks, pair.languages), pages))


def generated(name, source, target, source_tag, target_tag, mode="generated"):
    """Run a rule on blocks and their generated translations. Return each finding's severity and message."""
    pair = _make_pair("source.md", "target.md", mode, language_for(source_tag), language_for(target_tag))
    pages = PageIndex(Files({pair.source: source, pair.target: target}), [pair])
    source_page = pages.document(pair.source)
    target_page = pages.document(pair.target)
    groups = []
    for block, translation in zip(source_page.blocks, target_page.blocks, strict=True):
        groups.append(Group((block,), (translation,)))
    case = Case(pair, source_page, target_page, groups, pages)
    return [(finding.severity, finding.message) for finding in _run(name, case)]


def _make_pair(source, target, mode, source_language, target_language):
    return Pair(
        source, target, MODES[mode], "docs", source_language=source_language, target_language=target_language
    )


def _run(name, case):
    if name:
        return list(all_rules()[name].findings(case, case.config))
    found = []
    for rule in all_rules().values():
        if rule.reads == "texts":
            found += rule.findings(case, case.config)
    return found
