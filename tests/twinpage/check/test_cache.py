import random
import subprocess
import sys

import pytest

from support.pages import RECORD, SOURCE, TARGET, change_source, pair_files, rules, start
from twinpage.check.run import check_pairs

CACHE = ".git/twinpage/findings.cache"


def toggle(path, one, other):
    def change(repo):
        text = repo.read(path)
        repo.write(path, text.replace(one, other) if one in text else text.replace(other, one))

    return change


def come_and_go(path, content):
    return lambda repo: (
        (repo.root / path).unlink() if (repo.root / path).exists() else repo.write(path, content)
    )


CHANGES = [
    toggle(SOURCE, "随时可以删除", "重启后有效"),
    toggle(TARGET, "`digest`", "`hash`"),
    toggle("docs/lru.md", "# LRU", "# Other"),
    toggle("twinpage.toml", 'code = "error"', 'code = "off"'),
    toggle("twinpage.toml", 'mode = "generated"', 'mode = "translated"'),
    toggle("twinpage.toml", '"缓存" = "cache"', '"缓存" = "buffer"'),
    come_and_go("docs/figure.png", "image"),
    come_and_go("docs/research/en/other.md", "# Other\n"),
    come_and_go(RECORD, "twinpage-sync 1\n"),
    lambda repo: repo.twinpage("accept", SOURCE),
    lambda repo: repo.commit(),
]


@pytest.mark.parametrize("seed", range(3))
def test_a_cached_run_equals_an_uncached_one_after_any_change(repo, seed):
    start(repo)
    for path in (SOURCE, TARGET):
        links = "[LRU](../../lru.md#lru) ![](../../figure.png) [x](../zh-CN/other.md)"
        repo.write(path, f"{repo.read(path)}\n{links}\n")
    repo.write(
        "twinpage.toml",
        repo.read("twinpage.toml") + '[rules]\ncode = "error"\n[glossary]\n"缓存" = "cache"\n',
    )
    repo.commit("docs: link", {"docs/lru.md": "# LRU\n", "docs/research/zh-CN/other.md": "# 其他\n"})
    repo.twinpage("accept", SOURCE)
    seen = set()
    for change in random.Random(seed).sample(CHANGES * 2, 2 * len(CHANGES)):
        change(repo)
        cached = repo.twinpage("check")
        assert cached == repo.twinpage("check", "--no-cache")
        seen.add(cached.out)
    assert len(seen) > 5


def test_a_link_into_a_missing_folder_is_judged_again_when_the_file_appears(repo):
    start(repo)
    for path in (SOURCE, TARGET):
        repo.write(path, f"{repo.read(path)}\n[LRU](../../far/away/lru.md)\n")
    repo.twinpage("accept", SOURCE)
    seen = [set(rules(repo.findings()))]
    for path in ("docs/far/other.md", "docs/far/away/other.md", "docs/far/away/lru.md"):
        repo.write(path, "# LRU\n")
        seen.append(set(rules(repo.findings())))
    assert seen == [{"broken-link"}] * 3 + [set()]


def test_the_cache_does_not_grow_with_the_guesses_for_a_link(repo):
    start(repo)
    links = " ".join(f"![](/img/{number}.png)" for number in range(100))
    for path in (SOURCE, TARGET):
        repo.write(path, f"{repo.read(path)}\n{links}\n")
    repo.twinpage("accept", SOURCE)
    assert repo.findings() == []
    assert len(repo.read(CACHE)) < len(links)


def test_a_file_saved_during_a_run_does_not_poison_the_cache(repo):
    start(repo).write(CACHE, "")
    original, project = repo.read(SOURCE), repo.project()

    def save_meanwhile(rows, total):
        change_source(repo)
        return rows

    [result] = check_pairs(project, project.pairs, cached=True, progress=save_meanwhile)
    repo.write(SOURCE, original)
    assert (result.state, repo.findings()) == ("stale", [])


def test_a_cached_run_loads_no_parser_aligner_or_rule(repo):
    start(repo).twinpage("check")
    command = [sys.executable, "-X", "importtime", "-m", "twinpage", "check"]
    imports = [
        subprocess.run(command + flag, cwd=repo.root, capture_output=True).stderr
        for flag in ([], ["--no-cache"])
    ]
    for module in (b"pyromark", b"twinpage.sync.align", b"twinpage.check.rule\n"):
        assert [module in listing for listing in imports] == [False, True]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b'"stale"', b'"synced"')]
)
def test_a_damaged_cache_is_ignored(repo, damage):
    change_source(start(repo))
    expected = repo.twinpage("check")
    repo.write(CACHE, damage((repo.root / CACHE).read_bytes()))
    assert repo.twinpage("check") == expected


def test_a_cache_that_cannot_be_written_is_done_without(repo):
    change_source(start(repo, recorded=False))
    repo.write(".git/twinpage", "a file where the folder should be")
    assert rules(repo.findings()) == ["stale"]


def test_runs_at_once_and_on_several_cores_print_what_one_core_prints(repo):
    for number in range(60):
        for path, text in pair_files(False, f"docs/zh/{number}.md", f"docs/en/{number}.md").items():
            repo.write(path, text)
    repo.commit()
    for number in range(0, 60, 7):
        repo.replace(f"docs/zh/{number}.md", "随时", f"第 {number} 天")
    command = [sys.executable, "-m", "twinpage", "check", "--format", "json"]
    runs = [subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE) for _ in "ab"]
    outputs = {run.communicate()[0].decode() for run in runs} | {repo.twinpage(*command[3:]).out}
    one_by_one = [
        f for n in sorted(range(0, 60, 7), key=str) for f in repo.findings("--no-cache", f"docs/zh/{n}.md")
    ]
    assert len(outputs) == 1
    assert repo.findings() == one_by_one and len(one_by_one) == 9


def test_new_code_in_any_subfolder_empties_the_cache(repo, extended):
    repo.commit(files={"a.zh-CN.md": "你好。\n", "a.en.md": "Hello.\n"})

    def seal():
        assert extended.twinpage(repo, "check").code == 0
        return (repo.root / ".git/twinpage/findings.cache").read_bytes().partition(b"\n")[0]

    before = seal()
    assert seal() == before
    extended.add("markdown/deep/deeper/new.py", "")
    assert seal() != before


@pytest.mark.parametrize("recorded", [True, False])
def test_a_cached_result_does_not_outlive_the_history_that_it_came_from(repo, recorded):
    """The files stay the same throughout."""
    change_source(start(repo, recorded=recorded, generated=False))
    repo.commit()
    assert rules(repo.findings()) == ["stale"]
    repo.git("commit", "--amend", "-qm", "docs: reword\n\nTranslation: unchanged")
    assert repo.findings() == []
    repo.git("commit", "--amend", "-qm", "docs: edit")
    assert rules(repo.findings()) == ["stale"]
