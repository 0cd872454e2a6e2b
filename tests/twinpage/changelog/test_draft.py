import pytest

from support.merged_prs import JUDGEMENT_CALLS, redraft
from twinpage.changelog.draft import draft_entries

APP = "".join(f"old line {number}\n" for number in range(20))
LOG = "# Changelog\n\n## [Unreleased]\n\n## [1.0.0] - 2026-01-01\n\n### Added\n\n- The start.\n"


@pytest.fixture
def topic(repo):
    files = {"docs/zh-CN/a.md": "# 甲\n", "docs/en/a.md": "# A\n", "docs/zh-CN/setup.md": "# 安装\n"}
    repo.commit("start", {"src/app.py": APP, "src/other.py": "other\n", "CHANGELOG.md": LOG, **files})
    repo.git("switch", "-qc", "topic")
    return repo


def drafted(repo):
    project = repo.project()
    return draft_entries(project, project.branch())


def texts(repo):
    return [entry.text for entry in drafted(repo).entries]


def edit(repo, message, old, new, path="src/app.py"):
    repo.replace(path, old, new)
    return repo.commit(message)


def test_fixes_to_a_new_file_fold_into_its_feature_even_after_a_rename(topic):
    topic.commit("feat: add export", {"src/export.py": APP.upper()})
    edit(topic, "fix(csv): quote commas", "LINE 1\n", "quoted\n", "src/export.py")
    topic.git("mv", "src/export.py", "src/writer.py")
    topic.commit("refactor: rename")
    edit(topic, "perf: buffer rows", "LINE 2\n", "buffered\n", "src/writer.py")
    edit(topic, "feat(export): mention the limit", "LINE 3\n", "limit\n", "src/writer.py")
    assert texts(topic) == ["Add export."]


def test_in_an_old_file_the_lines_tell_whose_fix_it_is(topic):
    edit(topic, "feat: add export", "old line 3\n", "old line 3\nnew one\nnew two\n")
    edit(topic, "fix: quote commas", "new one", "new first")
    edit(topic, "fix: flush", "new two", "flush\nnew two")
    edit(topic, "fix: survive an empty password", "old line 15", "mended")
    edit(topic, "fix: close the socket", "old line 18", "close\nold line 18")
    assert texts(topic) == ["Add export.", "Survive an empty password.", "Close the socket."]


def test_a_fix_that_only_grazes_a_features_lines_keeps_its_entry(topic):
    edit(topic, "feat(cli): add export", "old line 3\n", "old line 3\nnew one\n")
    edit(topic, "fix(net): close the socket", "new one\n", "new one\nclose\n")
    topic.commit("fix: shout less", {"src/app.py": topic.read("src/app.py").upper()})
    assert texts(topic) == ["Add export (cli).", "Close the socket (net).", "Shout less."]


def test_a_reworded_revert_finds_its_commit_by_id(topic):
    feature = edit(topic, "feat: add export", "old line 3", "export")
    edit(topic, "fix: survive an empty password", "old line 15", "mended")
    edit(topic, f"Back it out\n\nThis reverts commit {feature}.", "export", "old line 3")
    assert texts(topic) == ["Survive an empty password."]


def test_a_scope_alone_does_not_fold_a_fix_to_other_old_code(topic):
    edit(topic, "feat(cli): add export", "old line 3", "new")
    edit(topic, "fix(cli): flush at the end", "old line 15", "mended")
    topic.commit("fix(cli): survive an empty password", {"src/other.py": "mended\n"})
    assert texts(topic) == ["Add export (cli).", "Survive an empty password (cli)."]


@pytest.mark.parametrize("subject", ["fix: typo", "fix lint errors", "fix: changes after review feedback"])
def test_a_subject_that_says_nothing_by_itself_folds_into_any_entry(topic, subject):
    edit(topic, "Add a code review mode", "old line 3", "new")
    topic.commit(subject, {"src/other.py": "mended\n"})
    assert texts(topic) == ["Add a code review mode."]


def test_a_fix_in_a_features_scope_folds_if_it_shares_a_word_or_brings_only_new_files(topic):
    edit(topic, "feat(cli): add export", "old line 3", "new")
    topic.commit("fix(cli): close the file after an export", {"src/other.py": "mended\n"})
    topic.commit("fix(cli): ship the template", {"src/template.py": "x\n"})
    assert texts(topic) == ["Add export (cli)."]


def test_a_closing_bracket_is_no_line_of_a_feature(topic):
    edit(topic, "feat: add export", "old line 3\n", "old line 3\nexport {\n}\n")
    edit(topic, "fix: close the socket", "}\nold line 4\n", "}\nold line 4\nclose\n")
    edit(topic, "fix: end the statement", "}\nold line 4\n", "};\nmended\n")
    assert texts(topic) == ["Add export.", "Close the socket.", "End the statement."]


def test_sharing_a_test_file_or_a_readme_folds_nothing(topic):
    topic.commit("feat: add export", {"src/export.py": "x\n", "tests/test_all.py": "a\n", "README.md": "a\n"})
    topic.commit("fix: log in", {"src/other.py": "y\n", "tests/test_all.py": "b\n", "README.md": "b\n"})
    topic.commit("feat: add import", {"src/export.py": "z\n"})
    assert texts(topic) == ["Add export.", "Add import.", "Log in."]


def test_follow_ups_fold_into_a_fix_but_a_second_fix_does_not(topic):
    for number, subject in enumerate(["fix: one", "fix: address review comments", "wip", "fix: two"]):
        topic.commit(subject, {"src/other.py": f"{number}\n"})
    assert texts(topic) == ["One.", "Two."]


def test_a_hidden_feature_hides_its_fixes_unless_they_have_a_trailer(topic):
    topic.commit("feat: add export\n\nChangelog: none (behind a flag)", {"src/export.py": "1\n"})
    topic.commit("fix: quote commas", {"src/export.py": "2\n"})
    assert drafted(topic).reason == "a commit says so (behind a flag)"
    topic.commit("fix: x\n\nChangelog: Say this.", {"src/export.py": "3\n"})
    assert texts(topic) == ["Say this."]


def test_a_revert_cancels_and_reverting_it_restores(topic):
    feature = edit(topic, "feat: add export", "old line 3", "new")
    edit(topic, "fix: log in", "old line 15", "mended")
    topic.git("revert", "--no-edit", feature)
    assert texts(topic) == ["Log in."]
    topic.git("revert", "--no-edit", "HEAD")
    assert texts(topic) == ["Add export.", "Log in."]


def test_a_revert_finds_its_commit_by_subject_after_a_rebase(topic):
    edit(topic, "feat: add export", "old line 3", "new")
    edit(topic, "fix: log in", "old line 15", "mended")
    edit(topic, f'Revert "feat: add export"\n\nThis reverts commit {"a" * 40}.', "new", "old line 3")
    assert texts(topic) == ["Log in."]


def test_a_feature_removed_by_hand_leaves_nothing(topic):
    topic.commit("feat: add export", {"src/export.py": "1\n"})
    topic.git("rm", "-q", "src/export.py")
    topic.commit("feat: remove export")
    assert drafted(topic).reason == "the branch's commits cancel out"


def test_removing_one_new_feature_spares_another_that_shares_a_file(topic):
    topic.commit("feat: add CSV export", {"src/export.py": "1\n", "src/other.py": "export\n"})
    topic.commit("feat: add import", {"src/import.py": "2\n", "src/other.py": "export\nimport\n"})
    topic.git("rm", "-q", "src/export.py")
    topic.commit("feat: remove the export", {"src/other.py": "import\n"})
    assert texts(topic) == ["Add import."]


def test_work_in_progress_and_fixes_that_name_the_feature_fold_into_it(topic):
    topic.commit("wip", {"src/export.py": APP.upper()})
    edit(topic, "feat: add CSV export", "LINE 1\n", "done\n", "src/export.py")
    edit(topic, "fix: quote commas", "LINE 9\n", "quoted\n", "src/export.py")
    topic.commit("fix: list CSV export in the menu", {"src/other.py": "menu\n"})
    assert texts(topic) == ["Add CSV export."]


def test_a_fix_to_the_branchs_own_speed_up_folds_too(topic):
    edit(topic, "perf: cache lookups", "old line 3", "cache")
    edit(topic, "fix: forget on logout", "cache", "cache, forget")
    assert texts(topic) == ["Cache lookups."]


def test_a_research_note_and_a_first_translation_are_additions(topic):
    topic.commit("docs: new guide", {"docs/zh-CN/b.md": "# 乙\n", "docs/en/b.md": "# B\n"})
    topic.commit("docs: index", {"docs/research/README.md": "# Index\n"})
    assert drafted(topic).reason == "the branch is internal work (docs)"
    topic.commit("docs: x", {"docs/research/zh-CN/c.md": "# 缓存\n", "docs/research/en/c.md": "# Caches\n"})
    topic.commit("docs: y", {"docs/en/setup.md": "# Setting up\n"})
    assert texts(topic) == ["A research note: Caches.", "English translation of “Setting up”."]


def test_a_trailer_speaks_for_the_pages_of_its_commit(topic):
    topic.commit("docs: x\n\nChangelog: none", {"docs/research/zh-CN/c.md": "# 缓存\n"})
    topic.commit("docs: y", {"docs/research/en/c.md": "# Caches\n"})
    topic.commit("docs: z\n\nChangelog: A guide in English.", {"docs/en/setup.md": "# Setting up\n"})
    assert [(entry.group, entry.text) for entry in drafted(topic).entries] == [
        ("Added", "A guide in English.")
    ]


def test_chinese_prose_is_flagged_but_a_quoted_word_is_not(topic):
    topic.commit("feat: 支持 CSV 导出", {"src/export.py": "1\n"})
    topic.commit("feat: accept `确认` as an answer", {"src/ask.py": "2\n"})
    [note] = drafted(topic).notes
    assert "reword" in note and "支持 CSV 导出" in note


def test_the_branchs_own_entry_wins(topic):
    topic.commit("feat: add export", {"src/export.py": "1\n"})
    topic.replace("CHANGELOG.md", "[Unreleased]\n", "[Unreleased]\n### Changed\n- My words.\n")
    assert drafted(topic).written
    assert texts(topic) == ["My words."]


def test_the_bases_newer_entries_are_not_the_branchs_and_a_missed_release_is_noted(topic):
    topic.commit("feat: add export", {"src/export.py": "1\n"})
    topic.git("switch", "-q", "main")
    edit(topic, "release", "[Unreleased]\n", "[Unreleased]\n## [1.1.0]\n- Theirs.\n", "CHANGELOG.md")
    topic.git("switch", "-q", "topic")
    assert "main has released 1.1.0" in drafted(topic).notes[0]
    project = topic.project()
    merged = project.at(topic.git("merge-tree", "--write-tree", "main", "topic"), "topic")
    assert [entry.text for entry in draft_entries(merged, project.branch()).entries] == ["Add export."]


@pytest.mark.corpora
def test_the_sample_history_is_drafted_as_its_maintainer_wrote_it(nano):
    results = list(redraft(nano.project()))
    assert len(results) == 19
    assert not any(result.draft.written for result in results)
    assert sum(result.agrees for result in results if result.number not in JUDGEMENT_CALLS) >= 13
    with_fixes = [r.number for r in results if any(entry.group == "Fixed" for entry in r.draft.entries)]
    assert with_fixes == [14]


@pytest.mark.parametrize(
    "moves",
    [
        {"docs/zh-CN/a.md": "docs/zh-CN/b.md", "docs/en/a.md": "docs/en/b.md"},
        {"docs/en/a.md": "docs/en/b.md", "docs/zh-CN/a.md": "docs/zh-CN/b.md"},
    ],
    ids=["the Chinese", "the English"],
)
def test_a_renamed_page_is_no_new_translation_however_much_one_side_changed(topic, moves):
    for old, new in moves.items():
        topic.git("mv", old, new)
    rewritten = next(iter(moves.values()))
    topic.commit(
        "docs: rename", {rewritten: "# 乙\n\n全新。\n" if "zh" in rewritten else "# B\n\nAll new.\n"}
    )
    assert texts(topic) == []


def test_a_page_that_is_renamed_and_gets_its_first_translation_has_an_entry(topic):
    topic.git("mv", "docs/zh-CN/setup.md", "docs/zh-CN/install.md")
    topic.commit("docs: translate", {"docs/en/install.md": "# Installing\n"})
    assert texts(topic) == ["English translation of “Installing”."]


def test_a_security_fix_folds_only_when_all_that_it_changes_is_new(topic):
    topic.commit("feat: add CSV export", {"src/export.py": APP.upper()})
    edit(topic, "fix(security): escape formulas", "LINE 1\n", "escaped\n", "src/export.py")
    topic.replace("src/export.py", "LINE 2\n", "checked\n")
    edit(topic, "fix(security): refuse paths outside the root", "old line 3", "checked")
    assert texts(topic) == ["Add CSV export.", "Refuse paths outside the root (security)."]
