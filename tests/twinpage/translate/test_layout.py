"""The structure of a translated page comes from its source."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.translating import EN, ZH, round_trip, start
from twinpage.markdown.parse.parser import parse_text
from twinpage.project.modes import GENERATED
from twinpage.project.pairs import Pair
from twinpage.sync.matching import match_record
from twinpage.translate.assemble.page import build_page
from twinpage.translate.plan.draft import FreshSlot, PageDraft
from twinpage.translate.plan.drafting import plan_page
from twinpage.translate.review import shape


def under(first, rest):
    return lambda text: (
        first + "".join(rest + line if n else line for n, line in enumerate(text.splitlines(True)))
    )


WORDS = st.lists(
    st.sampled_from(["甲", "甲，乙", "*丙*", "`x`", "[丁](u)", "$y$", "12", "\\*"]), min_size=1, max_size=3
)
LINE = WORDS.map(" ".join)
LEAVES = st.one_of(
    st.lists(LINE, min_size=1, max_size=3).map("\n".join),
    *(
        LINE.map(template.format)
        for template in (
            "## {}",
            "# {} {{#id}}",
            "{}\n===",
            "- [x] {}\n- 甲",
            "| {0} | b |\n|:-|-:|\n| 1 | {0} |",
            "```py\nif a:\n\n    b  # {}\n```",
            "$$\n{!r:.2}\n- z\n$$",
            "<div>\n  {}\n</div>",
            "/// tip | {}\n甲\n///",
            ":::note[{}]\n甲\n:::",
        )
    ),
    st.sampled_from(["***", "[r]: /u", "<!-- 甲 -->"]),
)
CONTAINERS = [
    under("> ", "> "),
    under("- ", "  "),
    under("10. ", "    "),
    under('!!! note "甲"\n    ', "    "),
]
BODIES = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("\n\n".join),
        st.builds(lambda wrap, text: wrap(f"甲\n\n{text}"), st.sampled_from(CONTAINERS), inner),
    ),
    max_leaves=8,
)
PAGES = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "---\ntitle: 甲\nb:\n  - '甲'\n---\n"]),
    BODIES,
    st.sampled_from(["", "\n"]),
)
PAIR = Pair(ZH, EN, GENERATED)


def translated(page, change):
    slots = tuple(FreshSlot("", block, text=change(block.source)) for block in page.blocks)
    return build_page(PageDraft(PAIR, page, None, slots))


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.one_of(PAGES, st.text(">-#*|`$!:=[]<1. \t\n甲a\\", max_size=40)))
def test_any_page_with_each_block_translated_as_itself_comes_back_unchanged(text):
    assert translated(parse_text(text), str).document.text == text


@settings(derandomize=True, max_examples=80, deadline=None)
@given(PAGES)
def test_other_words_pass_as_answers_and_land_in_the_same_structure(text):
    page = parse_text(text)
    for block in page.blocks:
        shape.parse_answer(block, block.source.replace("甲", "Alpha"), {})
    written = translated(page, lambda source: source.replace("甲", "Alpha")).document
    expected = parse_text(text.replace("甲", "Alpha"))
    assert [b.fingerprint for b in written.blocks] == [b.fingerprint for b in expected.blocks]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(BODIES, min_size=1, max_size=4), st.data())
def test_after_any_rearrangement_the_page_has_its_sources_blocks_and_is_in_sync(parts, data):
    first = translated(parse_text("\n\n".join(parts)), lambda source: source.replace("甲", "Alpha"))
    text = "\n\n".join(data.draw(st.lists(st.one_of(st.sampled_from(parts), LEAVES), max_size=5)))
    source, record = parse_text(text), first.build_record()
    verdicts = tuple(match_record(record, source.blocks, first.document.blocks, PAIR.languages))
    draft = plan_page(PAIR, source, first.document, verdicts, record)
    assert not draft.hand_edits
    answers = {
        s.id: FreshSlot(s.id, s.block, s.old_target, text=s.block.source.replace("甲", "Alpha"))
        for s in draft.unanswered
    }
    second = build_page(draft.with_answers(answers))
    expected = parse_text(text.replace("甲", "Alpha"))
    assert [b.fingerprint for b in second.document.blocks] == [b.fingerprint for b in expected.blocks]
    after = match_record(second.build_record(), source.blocks, second.document.blocks, PAIR.languages)
    assert all(verdict.state == "synced" for verdict in after)


@pytest.mark.parametrize(
    ("source", "target", "edit", "expected"),
    [
        (
            "- 下载\n- 运行\n",
            "* Download\n* Run\n",
            ("- 运", "- 解压\n- 运"),
            "* Download\n* Unpack\n* Run\n",
        ),
        (
            "1. 下载\n2. 运行\n",
            "1. Download\n2. Run\n",
            ("2.", "2. 解压\n3."),
            "1. Download\n2. Unpack\n3. Run\n",
        ),
        (
            "|下载|\n|-|\n|运行|\n\n安装\n",
            "| Download |\n| -------- |\n| Run      |\n\nInstall\n",
            ("安装", "用法"),
            "| Download |\n| -------- |\n| Run      |\n\nUsage\n",
        ),
        (
            "---\ntitle: 指南\n---\n\n缓存可以删除。\n\n## 安装\n",
            "---\ntitle: Guide\nslug: g\n---\n\nThe cache may be deleted.\n\n## Install\n",
            ("缓存可以删除。\n\n", ""),
            "---\ntitle: Guide\nslug: g\n---\n\n## Install\n",
        ),
        (
            "---\na: 指南\n---\n",
            "---\na: Guide\n---\n",
            ("指南", "注意"),
            '---\na: "Note: \\"this\\""\n---\n',
        ),
        (
            "- `a`\n- `b`\n- `c`\n",
            "- `a`\n  - `b`\n  - `c`\n",
            ("- `c`", "- 解压\n- `c`"),
            "- `a`\n  - `b`\n  - Unpack\n  - `c`\n",
        ),
        ("1. 下载\n2. 运行\n", "* Download\n* Run\n", ("2.", "2. 解压\n3."), "* Download\n* Unpack\n* Run\n"),
        ("- 下载\n", "1. Download\n", ("\n", "\n- 运行\n"), "1. Download\n2. Run\n"),
        ("- 下载\n- 运行\n", "1. Download\n2. Run\n", ("下载", "解压"), "1. Unpack\n2. Run\n"),
        (
            "1. 缓存可以删除。\n",
            "The cache may be deleted.\n",
            ("。\n", "。\n2. 运行\n"),
            "The cache may be deleted.\n\n2. Run\n",
        ),
        ("> - 下载\n", "> - Download\n", ("下载", "两行"), "> - Two\n>   lines\n"),
        ("## 安装 {#i}\n", "## Install {#i}\n", ("安装 {#i", "用法 {#u"), "## Usage {#u}\n"),
    ],
)
def test_a_change_touches_only_its_own_lines(repo, source, target, edit, expected):
    start(repo, source, target, mode="translated")
    repo.replace(ZH, *edit)
    run = round_trip(repo, answers={"注意": 'Note: "this"', "两行": "Two\nlines"})
    assert run.code == 0, run.err
    assert repo.read(EN) == expected
