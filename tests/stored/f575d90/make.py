"""Has twinpage f575d90 write the records whose pages are read differently today.

    python tests/stored/f575d90/make.py SCRIPTS

The argument and the folders that this writes are as in `../b9632f0/make.py`.
"""

import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from b9632f0.make import CACHE, SOURCE, TARGET, adopt, keep, report, use_fixed_identity  # noqa: E402

VALID = "---\ntitle: 缓存的用法\nweight: 3\n---\n\n", "---\ntitle: Using the cache\nweight: 3\n---\n\n"
INVALID = "---\ntitle: 缓存: 用法\nweight: 3\n---\n\n", "---\ntitle: Cache: usage\nweight: 3\n---\n\n"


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


if __name__ == "__main__":
    use_fixed_identity()
    for case in (invalid_front_matter, older_encoding):
        keep(case, HERE)
