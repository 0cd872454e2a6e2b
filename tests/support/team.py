"""A team that translates by hand: one pair in `translated` mode, and the gate's word on a branch."""

import twinpage
from support.pages import pair_files

ZH, EN = "docs/zh-CN/cache.md", "docs/en/cache.md"
RECORD = f".twinpage/{EN}.sync"
CONFIG = '[[pairs]]\nsource = "docs/zh-CN/**/*.md"\ntarget = "docs/en/**/*.md"\nmode = "translated"\n'
COPY_EDIT = "docs: reword\n\nTranslation: unchanged"


def begin(repo, *, recorded=True, files=None, config=CONFIG):
    """Commit the pair in sync, with or without a record."""
    repo.commit("docs: add", pair_files(False, ZH, EN) | {"twinpage.toml": config} | (files or {}))
    if recorded:
        twinpage.accept(repo.root, "docs")
        repo.commit("chore: adopt twinpage")
    return repo


def branch(repo, name="topic"):
    repo.git("switch", "-qc", name)
    return repo


def edit(repo, *changes, message="docs: edit"):
    """Commit these (path, old, new) replacements."""
    for change in changes:
        repo.replace(*change)
    repo.commit(message)


def land(repo, how="merge", name="topic"):
    """Bring a branch into main with git alone, as a merge, a squash or a rebase."""
    repo.git("switch", "-q", "main")
    repo.git("merge", {"merge": "--no-ff", "squash": "--squash", "rebase": "--ff-only"}[how], name)
    if how == "squash":
        repo.git("commit", "-q", "--no-edit")
    repo.git("branch", "-qD", name)


def gate(repo, base=None):
    return twinpage.gate(repo.root, base, "docs only")


def step(report, name):
    """Return the status and the detail of one of the gate's steps."""
    return next((step.status, step.detail) for step in report.steps if step.name == name)


def found(report):
    """Return the severity, rule, path and line of each finding."""
    return [(finding.severity, finding.rule, finding.path, finding.line) for finding in report.findings]


def check(repo):
    return found(twinpage.check(repo.root))
