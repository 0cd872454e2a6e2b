"""glob and grep see the files that `git ls-files` lists."""

import os
import random
import subprocess

import pytest

from steadyhand import Environment, Toolbox
from steadyhand.fs import LocalFileSystem, MemoryFileSystem, OverlayFileSystem
from support.tools import files_in, plant

FOLDERS = ["a", "b", "ab", "中"]
NAMES = ["c", "A", "1", "a.o", "é", "c ", "#c", "!c", "[c]", "{a,b}", "-", "]", "c\\", "*"]
PIECES = [*FOLDERS, *NAMES, "*", "*", "?", "??", "*.o", "a*", "*b", "[a-c]", "[!a]", "[^a]*", "[]c]", "[c-a]"]
PIECES += [
    "[[:upper:][:digit:]]",
    "[[:no:]]",
    "[a",
    "[a-]",
    "[\\]]",
    "\\*",
    "\\#c",
    "\\!c",
    "c\\ ",
    "c\\\\",
    ".",
]


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True).stdout


def listed(folder):
    """Git names a nested repository as a whole, so that one is asked in turn."""
    found = set()
    for name in os.fsdecode(git(folder, "ls-files", "-zco", "--exclude-standard")).split("\0")[:-1]:
        is_nested = (folder / name).is_dir()
        found |= {f"{name.rstrip('/')}/{inner}" for inner in listed(folder / name)} if is_nested else {name}
    return found


def seen(folder, fs=None):
    with Toolbox(root=folder, env=Environment(fs or LocalFileSystem())) as box:
        paths = box.glob("**", limit=2000).paths
        assert box.grep("", files_only=True, limit=2000).paths == paths
    return set(paths)


def rules(chance):
    lines = []
    for _ in range(chance.randint(1, 5)):
        names = [
            chance.choice([*FOLDERS, "*", "**", "**", "***", "."]) for _ in range(chance.choice([0, 0, 1, 2]))
        ]
        names.append(chance.choice([*PIECES, "**"]))
        start, end = (
            chance.choice(["", "", "", "/", "!", "!", "!/"]),
            chance.choice(["", "", "", "/", " ", "\r"]),
        )
        lines.append(start + "/".join(names) + end)
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(3))
def test_any_rules_hide_what_they_hide_from_git(tmp_path, seed):
    """Each repository holds many trees with rules of their own, as a start of git costs more than they do."""
    chance, files = random.Random(seed), {}
    for tree in range(25):
        for _ in range(25):
            folders = chance.choices(FOLDERS, k=chance.randint(0, 3))
            files["/".join([f"t{tree}", *folders, chance.choice(NAMES)])] = "x\n"
        files |= {f"t{tree}/.gitignore": rules(chance), f"t{tree}/a/.gitignore": rules(chance)}
    plant(tmp_path, files)
    git(tmp_path, "init", "-q")
    git(tmp_path, "--literal-pathspecs", "add", "-f", *chance.sample(sorted(files), 30))
    git(tmp_path, "update-index", "--index-version", str(2 + seed % 3))
    for tree in chance.sample(range(25), 2):
        if not git(tmp_path, "ls-files", f"t{tree}/b"):
            git(tmp_path, "init", "-q", f"t{tree}/b")
    expected = listed(tmp_path)
    assert seen(tmp_path) == expected and 100 < len(expected) < len(files)


@pytest.mark.parametrize("kind", ["local", "memory", "overlay"])
def test_a_nested_repository_has_its_own_rules_and_a_tracked_file_is_never_ignored(tmp_path, kind):
    names = ["lib/a.py", "sub/b.gen", "sub/own", "c.gen", "out/kept", "out/other", "out/inner/f"]
    plant(tmp_path, dict.fromkeys(names, "x") | {".gitignore": "./lib\n*.gen\nout\n"})
    for folder in (".", "sub", "out/inner"):
        git(tmp_path, "init", "-q", "--template=", folder)
    plant(tmp_path, {"sub/.git/info/exclude": "own"})
    git(tmp_path, "add", "-fN", "out/kept")
    copy = MemoryFileSystem({f"{tmp_path}/{name}": data for name, data in files_in(tmp_path).items()})
    fs = {"local": None, "memory": copy, "overlay": OverlayFileSystem(LocalFileSystem())}[kind]
    assert seen(tmp_path, fs) == listed(tmp_path) == {".gitignore", "lib/a.py", "sub/b.gen", "out/kept"}


def test_a_worktree_and_a_folder_in_it_follow_rules_from_outside_the_root(tmp_path, monkeypatch):
    main, work = tmp_path / "main", tmp_path / "work"
    git(tmp_path, "init", "-q", "--object-format=sha256", "main")
    git(main, "commit", "-qm", "first", "--allow-empty"), git(main, "worktree", "add", "-q", work)
    git(main, "config", "core.ignoreCase", "true")
    settings = {
        "config": "[include]\npath = more\n",
        "more": f'[Core]\n\texcludesFile = "{tmp_path}/ig" # mine\n',
    }
    plant(
        tmp_path,
        settings | {"ig": "users\n", "main/.git/info/exclude": "private\n*.o", "work/.gitignore": "above"},
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    plant(work / "d", dict.fromkeys(["users", "PRIVATE", "above", "a.o", "b.o", "c.o", "f"], "x"))
    (
        git(work, "add", "-f", "d/a.o"),
        git(work, "update-index", "--split-index"),
        git(work, "add", "-f", "d/b.o"),
    )
    assert seen(work) == listed(work) and seen(work / "d") == listed(work / "d") == {"a.o", "b.o", "f"}


def test_a_project_that_an_outer_repository_ignores_is_still_searched(tmp_path):
    git(tmp_path, "init", "-q")
    plant(tmp_path, {".gitignore": "*", "project/f": "x", "project/g": "x", "project/.gitignore": "g"})
    assert seen(tmp_path / "project") == {"f", ".gitignore"}
