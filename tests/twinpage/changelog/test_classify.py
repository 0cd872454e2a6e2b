import pytest

from twinpage.changelog.classify import classify
from twinpage.changelog.commits import Commit
from twinpage.git.history import FileEdit


def claimed(message, path="src/app.py", before="1", after="2"):
    subject, _, body = message.partition("\n\n")
    claim = classify(Commit("0", subject, body, (FileEdit(path, path, before, after),)))
    return [(entry.group, entry.text) for entry in claim.entries]


@pytest.mark.parametrize(
    ("message", "group", "text"),
    [
        ("feat: add export", "Added", "Add export."),
        ("feat: drop-down menus", "Added", "Drop-down menus."),
        ("feat(cli): rename the flag", "Changed", "Rename the flag (cli)."),
        ("feat: deprecate `old_name`", "Deprecated", "Deprecate `old_name`."),
        ("perf: read_file is lazy", "Changed", "read_file is lazy."),
        ("fix: remove a stray space", "Fixed", "Remove a stray space."),
        ("fix(security): escape names", "Security", "Escape names (security)."),
        ("build: bump a library for CVE-2026-1234", "Security", "Bump a library for CVE-2026-1234."),
        ("chore: drop support for Python 3.9", "Removed", "Drop support for Python 3.9."),
        ("refactor: deprecate `old_name`", "Deprecated", "Deprecate `old_name`."),
        ("feat: :sparkles: add export", "Added", "Add export."),
        ('feat: accept "全角空格和标点符号"', "Added", 'Accept "全角空格和标点符号".'),
        ("feat!: remove the old API", "Removed", "**Breaking:** Remove the old API."),
        (
            "refactor: tidy\n\nBREAKING CHANGE: `a` is now `b`",
            "Changed",
            "**Breaking:** Tidy. `a` is now `b`.",
        ),
        ("fix: stop breaking long lines", "Fixed", "Stop breaking long lines."),
        ("fix: x\n\nChangelog: Exports keep their order.", "Fixed", "Exports keep their order."),
        ("fix: x\n\nChangelog: None of the rows is lost.", "Fixed", "None of the rows is lost."),
        ("chore: x\n\nChangelog: Security: Tokens are hidden.", "Security", "Tokens are hidden."),
        ("Faster start\n\nChangelog: fixed", "Fixed", "Faster start."),
        ("✨ feat：导出表格", "Added", "导出表格"),
        ("修复空文件崩溃", "Fixed", "修复空文件崩溃"),
        ("Fix a crash", "Fixed", "Fix a crash."),
        ("parser: accept tabs", "Changed", "Accept tabs (parser)."),
        ('Revert "feat: add export"', "Removed", 'Revert "feat: add export".'),
        ('Reapply "feat: add export"', "Changed", 'Reapply "feat: add export".'),
        ("security: escape names", "Security", "Escape names."),
        ("breaking: read only TOML", "Changed", "**Breaking:** Read only TOML."),
        ("fix: keep <!-- and [a](b), not `<p>`", "Fixed", r"Keep \<!-- and [a]\(b), not `<p>`."),
    ],
)
def test_a_commit_that_users_can_see_claims_an_entry(message, group, text):
    assert claimed(message) == [(group, text)]


@pytest.mark.parametrize(
    ("message", "path"),
    [
        ("refactor: drop a dead branch", "src/app.py"),
        ("feat: add export\n\nChangelog: none", "src/app.py"),
        ("feat: add export\n\nchangelog: None, because it is hidden", "src/app.py"),
        ("fixup! feat: add export", "src/app.py"),
        ("Sync with main", "src/app.py"),
        ("Merge 1a2b3c into 4d5e6f", "src/app.py"),
        ("fix: resolve merge conflicts", "src/app.py"),
        ("Note the new flag", "CHANGES.txt"),
        ("Merge branch 'main' into topic", "src/app.py"),
        ('Revert "chore: tidy"', "src/app.py"),
        ("fix(ci): pin a tool", "pyproject.toml"),
        ("fix: a flaky wait", "tests/test_app.py"),
        ("feat: cache the build", ".github/workflows/ci.yml"),
        ("Update the guide", "docs/guide.md"),
        ("Add a case", "web/button.test.tsx"),
    ],
)
def test_internal_work_claims_none(message, path):
    assert claimed(message, path) == []


def test_a_subject_that_says_nothing_is_judged_by_what_happened_to_its_files():
    assert claimed("Exporter", before=None)[0][0] == "Added"
    assert claimed("Exporter", after=None)[0][0] == "Removed"
    assert claimed("Exporter")[0][0] == "Changed"


def test_a_scope_such_as_ci_can_name_a_new_part_of_the_product():
    assert claimed("feat(ci): write a workflow", before=None) == [("Added", "Write a workflow (ci).")]
    assert claimed("feat(internal): a helper", before=None) == []
