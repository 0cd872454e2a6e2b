from support.pages import SOURCE, change_source, start


def test_each_finding_is_an_issue_whose_fingerprint_outlives_a_moved_line(repo):
    assert start(repo).twinpage("check", "--format", "gitlab").json == []
    change_source(repo)
    done = repo.twinpage("check", "--format", "gitlab")
    [issue] = done.json
    assert (done.code, issue["check_name"], issue["severity"]) == (1, "stale", "major")
    assert issue["location"] == {"path": SOURCE, "lines": {"begin": 3}}
    assert "twinpage translate" in issue["description"]
    repo.replace(SOURCE, "\n", "\n\n\n")
    [moved] = repo.twinpage("check", "--format", "gitlab").json
    assert (moved["fingerprint"], moved["location"]["lines"]) == (issue["fingerprint"], {"begin": 5})


def test_findings_that_are_alike_have_fingerprints_of_their_own(repo):
    source, target = "# 标题\n" + "\n请等待 30 秒。\n" * 2, "# Title\n" + "\nPlease wait 45 seconds.\n" * 2
    repo.commit("docs: start", {"docs/zh-CN/a.md": source, "docs/en/a.md": target})
    issues = repo.twinpage("check", "--rule", "number", "--format", "gitlab").json
    assert len({issue["fingerprint"] for issue in issues}) == 2


def test_the_gate_prints_only_the_report_and_says_in_the_log_what_blocks(repo):
    start(repo).git("switch", "-qc", "topic")
    change_source(repo)
    repo.commit()
    repo.write("stray.txt", "")
    done = repo.twinpage("land", "--check", "--format", "gitlab")
    found = [(issue["check_name"], issue["severity"]) for issue in done.json]
    assert (done.code, found) == (1, [("stale", "major"), ("preflight", "blocker")])
    assert "the work tree is not clean" in done.err
    assert repo.twinpage("land", "--format", "gitlab").code == 2
