"""`twinpage status`, and narrowing `check`, in a project with two translations."""

import pytest

import twinpage
from support.translating import EN, SOURCE, round_trip, start

CONFIGURATION = """
[[pairs]]
source = "docs/en/**/*.md"
target = "docs/{lang}/**/*.md"
source-language = "en"
target-languages = ["zh", "ja"]
"""


@pytest.fixture
def project(repo):
    pages = {
        "twinpage.toml": CONFIGURATION,
        "docs/en/guide/a.md": "# Cache\n\nIt holds 30 items.\n\nIt is on.\n",
        "docs/zh/guide/a.md": "# 缓存\n\n它可以容纳 40 项。\n\n它已开启。\n",
        "docs/ja/guide/a.md": "# キャッシュ\n\n30 件を保持します。\n\n有効です。\n",
        "docs/en/[api]/b.md": "# Logs\n",
        "docs/zh/[api]/b.md": "# 日志\n",
    }
    repo.commit(files=pages)
    repo.twinpage("accept", "docs")
    repo.replace("docs/en/guide/a.md", "is on", "is off")
    return repo


def test_the_table_has_a_row_for_each_language_and_folder(project):
    lines = [line.split() for line in project.twinpage("status", env={"COLUMNS": "110"}).out.splitlines()]
    assert lines[1] == ["zh-CN", "all", "2", "0", "█████░░░░░", "50%", "1", "0", "2", "0"]
    assert lines[2] == ["docs/zh/[api]", "1", "0", "██████████", "100%", "0", "0", "0", "0"]
    assert lines[4] == ["ja", "all", "2", "1", "█████░░░░░", "50%", "1", "0", "2", "0"]
    assert lines[9][:3] == ["docs/zh/guide/a.md", "2", "errors;"]


def test_the_json_has_the_pairs_of_check_with_the_state_and_lines_of_each_block(project):
    pairs = project.twinpage("status", "--format", "json").json["pairs"]
    checked = project.twinpage("check", "--format", "json").json["pairs"]
    assert all(one.items() <= other.items() for one, other in zip(checked, pairs, strict=True))
    [block] = [block for block in pairs[-1]["verdicts"] if not block["in_sync"]]
    assert (block["state"], block["source_lines"], block["target_lines"]) == ("changed", [5, 5], [5, 5])


@pytest.mark.parametrize("text", ["# 日志 7\n", b"# \xff\n"])
def test_no_bar_is_full_beside_an_error(repo, text):
    pages = {"docs/en/a.md": "# Logs 9\n", "docs/zh/a.md": text}
    pages |= {"docs/en/b.md": "# Cache\n", "docs/zh/b.md": "# 缓存\n"}
    repo.commit(files=pages | {"twinpage.toml": CONFIGURATION})
    row = repo.twinpage("status", "--language", "zh", env={"COLUMNS": "110"}).out.splitlines()[1].split()
    assert row[4:9] == ["█████░░░░░", "50%", "0", "0", "1"]


def test_a_folders_name_stays_text_in_markdown(project):
    assert "| `docs/zh/[api]` |" in project.twinpage("status", "--format", "markdown").out


def test_check_is_narrowed_by_rule_and_by_language_in_any_spelling(project):
    def rules(*args):
        return sorted(finding["rule"] for finding in project.findings(*args))

    assert rules("--language", "ja_JP") == ["missing", "stale"]
    assert rules("--language", "zh", "--rule", "number", "--rule", "missing") == ["number"]
    assert project.twinpage("check", "--rule", "link").code == 0
    run = project.twinpage("check", "--language", "fr")
    assert (run.code, "ja" in run.err) == (2, True)


def test_a_rule_that_is_off_comes_on_when_it_is_named(project):
    project.write("twinpage.toml", CONFIGURATION + '[rules]\nnumber = "off"\n')
    assert [finding["severity"] for finding in project.findings("--rule", "number")] == ["warning"]


def test_the_reviewed_share_counts_translations_and_no_copies(repo):
    start(repo, SOURCE + "\n```sh\nmake\n```\n", target=None)
    assert twinpage.status(repo.root).languages[0].reviewed_share is None
    round_trip(repo)
    twinpage.accept(repo.root, [f"{EN}:1", f"{EN}:5", f"{EN}:7"])
    share = {"language": "en", "translated": 6, "unreviewed": 3, "reviewed_share": 0.5}
    assert repo.twinpage("status", "--format", "json").json["languages"] == [share]
    assert vars(twinpage.status(repo.root).languages[0]) == share
    *_, row, _, help = repo.twinpage("status").out.splitlines()
    assert (row.split(), help) == (
        ["en", "█████░░░░░", "50%", "6", "3"],
        "help: twinpage review --unreviewed",
    )
    assert "50% | 6 | 3 |" in repo.twinpage("status", "--format", "markdown").out
