"""Has twinpage f575d90 write its records, also of pages that are read differently today.

    python tests/stored/f575d90/make.py SCRIPTS

The argument and the folders that this writes are as in `../b9632f0/make.py`.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from b9632f0.make import (  # noqa: E402
    CACHE,
    SOURCE,
    TARGET,
    adopt,
    keep,
    misread_pages,
    records,
    report,
    run,
    use_fixed_identity,
)

from support.repo import Repo  # noqa: E402

VALID = "---\ntitle: 缓存的用法\nweight: 3\n---\n\n", "---\ntitle: Using the cache\nweight: 3\n---\n\n"
INVALID = "---\ntitle: 缓存: 用法\nweight: 3\n---\n\n", "---\ntitle: Cache: usage\nweight: 3\n---\n\n"
KILLED_PATCH = """
import os, sys
from steadyhand import Toolbox
sys.addaudithook(lambda event, args: event == "os.remove" and str(args[0]).endswith("moved") and os._exit(9))
lines = ["Delete File: deleted", "Update File: changed\\n-旧\\n+新"]
lines += ["Update File: moved", "Move to: new/place"]
Toolbox().apply_patch("\\n".join(f"*** {line}" for line in ["Begin Patch", *lines, "End Patch"]))
"""


def invalid_front_matter(repo):
    """Invalid in the source, the target or both, in each mode. Then every source's body is edited."""
    matters = {"source": (INVALID[0], VALID[1]), "target": (VALID[0], INVALID[1]), "both": INVALID}
    files, tables = {}, ""
    for mode in ("generated", "translated"):
        tables += f'[[pairs]]\nsource = "{mode}/zh/*.md"\ntarget = "{mode}/en/*.md"\nmode = "{mode}"\n'
        for name, (chinese, english) in matters.items():
            files[f"{mode}/zh/{name}.md"] = chinese + CACHE[SOURCE]
            files[f"{mode}/en/{name}.md"] = english + CACHE[TARGET].replace("cache.md", f"{name}.md")
    adopt(repo, files | {"twinpage.toml": tables})
    in_sync = report(repo, "check", code=1)
    repo.git("tag", "in-sync")
    for path in files:
        if "/zh/" in path:
            repo.replace(path, "30", "45")
    repo.commit("docs: edit the sources")
    return {"in-sync": in_sync, "main": report(repo, "check", code=1)}


def older_encoding(repo):
    adopt(repo, CACHE | {SOURCE: CACHE[SOURCE].encode("gb18030")})
    repo.commit("docs: edit the source", {SOURCE: CACHE[SOURCE].replace("30", "45").encode("gb18030")})
    return {"main": report(repo, "check", code=1)}


def history(repo):
    """A team that translates by hand: debt of each kind, and then commits that leave the record alone."""
    chinese = [
        "# 缓存",
        "缓存默认开启。",
        "先备份数据。",
        "- 读取不加锁\n- 写入整体替换",
        "日志保留七天。",
        "损坏的文件会被忽略。",
        "用完请关闭。",
    ]
    english = [
        "# Cache",
        "It is on by default.",
        "Back up first.",
        "- Reads take no lock\n- Writes replace it all",
        "Logs stay a week.",
        "A damaged file is ignored.",
        "Close it after use.",
    ]
    repo.commit("docs: begin", {SOURCE: "\n\n".join(chinese) + "\n", TARGET: "\n\n".join(english) + "\n"})
    repo.replace(SOURCE, "默认开启", "默认关闭")
    repo.replace(SOURCE, "先备份数据。\n\n", "")
    repo.replace(SOURCE, "读取不加锁\n- 写入整体替换", "写入整体替换\n- 读取不加锁")
    repo.commit("docs: edit the source", {SOURCE: repo.read(SOURCE) + "\n## 淘汰\n"})
    run(repo, "twinpage", "init")
    repo.commit("chore: adopt twinpage")
    assert repo.read(f".twinpage/{TARGET}.sync").count(" debt ") == 4
    adopted = report(repo, "check", code=0)
    repo.git("tag", "adopted")
    repo.replace(SOURCE, "七天", "一个月")
    repo.replace(TARGET, "a week", "a month")
    repo.commit("docs: edit both")
    repo.replace(SOURCE, "损坏的", "已损坏的")
    repo.commit("docs: reword\n\nTranslation: unchanged")
    repo.replace(SOURCE, "请关闭", "请删除")
    repo.replace(SOURCE, "默认关闭", "总是关闭")
    repo.commit("docs: edit the source again")
    return {"adopted": adopted, "main": report(repo, "check", code=1)}


def keep_steadyhand_journal():
    """A patch is killed as it removes a file that it has moved. A journal names its files in full."""
    folder, project = HERE / "steadyhand_journal", Repo(Path("/tmp/teapot"))
    shutil.rmtree(folder, ignore_errors=True)
    project.root.mkdir()
    for name, text in {"changed": "旧\r\n", "moved": "two\n", "deleted": "three\n"}.items():
        project.write(name, text)
    with tempfile.TemporaryDirectory() as state:
        run(project, "python", "-c", KILLED_PATCH, code=9, env=os.environ | {"XDG_STATE_HOME": state})
        shutil.copytree(Path(state, "steadyhand/journal"), folder / "journal")
    shutil.move(project.root, folder / "files")


def dialects(repo):
    return misread_pages(repo, with_debt=True)


if __name__ == "__main__":
    use_fixed_identity()
    for case in (records, history, invalid_front_matter, older_encoding, dialects):
        keep(case, HERE)
    keep_steadyhand_journal()
