import pytest

from support.pages import (
    CHINESE,
    ENGLISH,
    RECORD,
    SOURCE,
    TARGET,
    change_source,
    page,
    start,
    translate_change,
)

CHANGELOG = "# Changelog\n\n## [Unreleased]\n\n### Added\n\n- One.\n- Two.\n- Three.\n- Four.\n"
README = {"README.zh-CN.md": page(CHINESE), "README.md": page(ENGLISH)}


def on_a_branch(repo, **options):
    repo.commit("chore: begin", README | {"CHANGELOG.md": CHANGELOG, "src/app.py": "a = 1\n"})
    start(repo, **options).git("switch", "-qc", "topic")
    return repo


@pytest.fixture
def branch(repo):
    return on_a_branch(repo)


def gate(repo, *args):
    run = repo.twinpage("land", "--check", "--format", "json", *args)
    assert run.code == (0 if run.json["ready"] else 1)
    return {step["name"]: (step["status"], step["detail"]) for step in run.json["steps"]}


def blocked(repo, *args):
    return [name for name, (status, _) in gate(repo, *args).items() if status == "blocked"]


def on_main(repo, change):
    repo.git("switch", "-q", "main")
    change(repo)
    repo.commit("chore: move on")
    repo.git("switch", "-q", "topic")


def test_a_changed_source_is_reported_even_when_it_is_in_sync(branch):
    change_source(branch)
    translate_change(branch)
    branch.twinpage("accept", SOURCE)
    branch.commit()
    steps = gate(branch)
    assert steps["research"] == ("passed", f"{SOURCE} changed, and its English was refreshed too: in sync")
    assert steps["accepted"][0] == "passed"
    assert steps["changelog"][1].startswith("none, because")
    assert branch.twinpage("land", "--check").out.endswith("Ready to land.\n")


@pytest.mark.parametrize("options", [{}, {"recorded": False}, {"recorded": False, "generated": False}])
def test_a_stale_note_blocks(repo, options):
    change_source(on_a_branch(repo, **options))
    repo.commit()
    assert blocked(repo) == ["research"]


@pytest.mark.parametrize(("topic", "step"), [("dev_notes", "dev-notes"), ("guide", "docs")])
def test_a_missing_translation_blocks_its_own_step(branch, topic, step):
    branch.commit("docs: add", {f"docs/{topic}/zh-CN/new.md": "# 新\n"})
    status, detail = gate(branch)[step]
    assert status == "blocked" and f"docs/{topic}/zh-CN/new.md" in detail and "missing" in detail


def test_the_gate_changes_no_file_index_or_ref(branch):
    change_source(branch)
    branch.commit()
    on_main(branch, lambda repo: repo.write("other.txt", "x"))
    (branch.root / TARGET).touch()  # tempts git to refresh the index

    def snapshot():
        return branch.files(), (branch.root / ".git/index").read_bytes(), branch.git("for-each-ref")

    before = snapshot()
    assert blocked(branch) == ["research"]
    assert snapshot() == before


def test_preflight_wants_a_clean_tree_and_a_branch(branch):
    branch.commit("chore: tidy")
    branch.write("新 file.txt", "x")
    assert gate(branch)["preflight"][0] == "blocked" and "新 file.txt" in gate(branch)["preflight"][1]
    branch.git("clean", "-fq")
    branch.git("switch", "-q", "main")
    assert "main is the base branch" in gate(branch)["preflight"][1]


def test_the_merge_commit_that_ci_checks_out_is_judged_by_the_branchs_own_commits(repo):
    change_source(on_a_branch(repo, recorded=False))
    translate_change(repo)
    repo.commit()
    repo.replace(SOURCE, "重启之后", "升级之后")
    repo.commit()
    repo.git("switch", "-q", "--detach", "main")
    repo.git("merge", "--no-ff", "topic")
    assert blocked(repo, "--base", "main") == ["research"]


def test_a_one_sided_readme_change_warns_and_shows_what_to_mirror(branch):
    branch.replace("README.md", "on disk", "in memory")
    branch.commit()
    status, detail = gate(branch)["readme"]
    assert status == "warning" and "kept in memory" in detail
    assert blocked(branch) == []


def test_an_accept_with_no_new_translation_is_listed_even_after_a_real_one(branch):
    change_source(branch)
    translate_change(branch)
    branch.twinpage("accept", SOURCE)
    branch.commit()
    branch.replace(SOURCE, "重启之后", "升级之后")
    branch.twinpage("accept", SOURCE)
    branch.commit()
    status, detail = gate(branch)["accepted"]
    assert status == "warning" and f"{SOURCE}:3 accepted with no change to the translation" in detail


@pytest.mark.parametrize(
    ("trick", "expected"),
    [
        (lambda repo: repo.twinpage("accept", SOURCE, "--waive", "code"), f"{TARGET}:7 waived code"),
        (lambda repo: repo.git("rm", "-q", RECORD), "lost its record"),
        (
            lambda repo: repo.replace("twinpage.toml", '"generated"\n', '"mirrored"\n'),
            "twinpage.toml changes",
        ),
    ],
)
def test_other_ways_around_the_gate_are_listed(branch, trick, expected):
    branch.replace(TARGET, "`digest`", "`hash`")
    trick(branch)
    branch.commit()
    assert expected in gate(branch)["accepted"][1]


def test_debt_in_pages_that_the_branch_left_alone_blocks_no_one(branch):
    on_main(branch, change_source)
    branch.commit("chore: tidy", {"other.txt": "x"})
    assert blocked(branch) == []


def test_a_user_facing_change_needs_an_entry_or_a_reason(branch):
    branch.commit("feat: add a dark theme", {"src/app.py": "a = 2\n"})
    status, detail = gate(branch)["changelog"]
    assert status == "blocked" and "dark theme" in detail
    assert gate(branch, "--no-changelog", "it is hidden")["changelog"] == (
        "passed",
        "none, because it is hidden",
    )
    branch.twinpage("changelog", "draft", "--write")
    branch.commit()
    assert blocked(branch) == []


def test_an_entry_that_would_merge_into_a_released_section_blocks(branch):
    branch.commit("feat: five", {"src/app.py": "a = 5\n", "CHANGELOG.md": CHANGELOG + "- Five.\n"})
    assert blocked(branch) == []
    cut = "## [Unreleased]\n\n## [1.0.0] - 2026-01-01\n"
    on_main(branch, lambda repo: repo.replace("CHANGELOG.md", "## [Unreleased]\n", cut))
    status, detail = gate(branch)["changelog"]
    assert status == "blocked" and "released section 1.0.0" in detail


def test_a_conflict_blocks_and_names_its_files(branch):
    branch.commit("refactor: two", {"src/app.py": "a = 2\n"})
    on_main(branch, lambda repo: repo.write("src/app.py", "a = 3\n"))
    assert blocked(branch) == ["merge"] and "src/app.py" in gate(branch)["merge"][1]


def test_an_unconventional_subject_is_a_warning(branch):
    branch.commit("tweak things", {"tests/test_app.py": "pass\n"})
    status, detail = gate(branch)["commits"]
    assert status == "warning" and "tweak things" in detail
