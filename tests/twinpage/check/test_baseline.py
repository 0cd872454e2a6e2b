from support.pages import SOURCE, TARGET, change_source, places, rules, start


def with_old_debt(repo):
    start(repo).replace(TARGET, "`digest`", "`checksum`")
    repo.twinpage("accept", SOURCE)
    change_source(repo)
    repo.commit("docs: leave debt", {"docs/research/zh-CN/old.md": "# 旧笔记\n"})
    assert rules(repo.findings()) == ["stale", "code", "missing"]
    repo.git("switch", "-qc", "topic")
    return repo


def test_only_what_the_branch_brought_in_counts_although_lines_moved(repo):
    with_old_debt(repo).replace(SOURCE, "# 缓存设计\n", "# 缓存设计\n\n先说结论。\n")
    assert places(repo.findings("--base", "main")) == [("stale", SOURCE, 3)]
    assert "3 from before this branch" in repo.twinpage("check", "--base", "main").out


def test_old_debt_stays_old_through_a_rename(repo):
    with_old_debt(repo).git("mv", "docs/research", "docs/notes")
    repo.commit()
    assert repo.twinpage("check", "--base", "main", "--strict").code == 0


def test_a_link_that_the_branch_broke_from_afar_is_new(repo):
    start(repo)
    for path in (SOURCE, TARGET):
        repo.write(path, repo.read(path) + "\n[LRU](../../lru.md)\n")
    repo.twinpage("accept", SOURCE)
    repo.commit("docs: link", {"docs/lru.md": "# LRU\n"})
    repo.git("switch", "-qc", "topic")
    repo.git("rm", "-q", "docs/lru.md")
    assert set(rules(repo.findings("--base", "main"))) == {"broken-link"}
