"""Has twinpage b9632f0 write every format that it stores, for `tests/test_stored.py` to open.

    python tests/stored/b9632f0/make.py SCRIPTS

SCRIPTS is the `bin` folder of an environment with that commit and its `llm` extra installed. Each case
becomes a folder here:

    history       the commits and refs, as a `git fast-import` stream
    uncommitted/  the files that differ from the last commit
    state/        the contents of `.git/twinpage/`
    facts.json    the branch that was checked out, and what b9632f0 answered
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent.parent))

from support.model_server import ModelServer  # noqa: E402
from support.repo import Repo  # noqa: E402

SOURCE, TARGET = "docs/zh/cache.md", "docs/en/cache.md"
BANNER = "> Generated from the Chinese source [cache.md](../zh/cache.md). Do not edit by hand."
CACHE = {
    SOURCE: "# 缓存\n\n超时为 30 秒。\n\n最多保存 100 个条目。\n",
    TARGET: f"# Cache\n\n{BANNER}\n\nThe time-out is 30 seconds.\n\nIt holds at most 100 entries.\n",
}
ANSWERS = {
    "超时为 45 秒。": "The time-out is 45 seconds.",
    "最多保存 200 个条目。": "It holds at most 200 entries.",
}
ENGINE = """sed 's/"translation": *null/"translation": "The time-out is 45 seconds."/'\n"""
CHANGELOG = "# Changelog\n\n## [Unreleased]\n\n### Added\n\n- A cache.\n"
DIE_BEFORE_THE_RECORD = """
import os, sys
from twinpage.cli import main
sys.addaudithook(lambda event, args: event == "os.rename" and str(args[1]).endswith(".sync") and os._exit(9))
main()
"""

# Each page is a list of (Chinese, English) passages.
PAGES = {
    ("README.zh-CN.md", "README.md"): [
        ("# 茶壶", "# Teapot"),
        ("茶壶是一个很小的缓存。", "Teapot is a very small cache."),
        ("它需要 2 个线程。", "It needs 2 threads."),
    ],
    ("guide/zh/material.md", "guide/en/material.md"): [
        (
            "---\ntitle: 安装\ndescription: 如何安装\nweight: 3\n---",
            "---\ntitle: Install\ndescription: How to install\nweight: 3\n---",
        ),
        ("# 安装 { #install }", "# Install { #install }"),
        ('!!! note "注意"\n\n    请先备份数据。', '!!! note "Take care"\n\n    Back up your data first.'),
        ('=== "源码"\n\n    运行 `make`。', '=== "From source"\n\n    Run `make`.'),
        ("/// tip | 提示\n\n可以随时重试。\n\n///", "/// tip | Hint\n\nYou can retry at any time.\n\n///"),
        ("> [!WARNING]\n> 不要删除锁文件。", "> [!WARNING]\n> Do not delete the lock file."),
        ("```sh\nteapot start  # 启动\n```", "```sh\nteapot start  # start it\n```"),
        (
            "- `alpha` 负责读取\n- `beta` 负责写入\n- `gamma` 负责清理\n- `delta` 负责统计",
            "- `delta` counts\n- `alpha` reads\n- `beta` writes\n- `gamma` cleans up",
        ),
        (
            "| 选项 | 含义 |\n|---|---|\n| `size` | 条目数量 |\n| `ttl` | 存活时间 |",
            "| Option | Meaning |\n|---|---|\n| `size` | Number of entries |\n| `ttl` | Time to live |",
        ),
        ("命中率为 $h/n$。[^1]\n\n[^1]: 按天统计。", "The hit rate is $h/n$.[^1]\n\n[^1]: Counted by day."),
        ("客服电话是 4001。", "The support line is 8002."),
        ("日志保留 7 天。", "Logs are kept for 7 days."),
    ],
    ("guide/zh/hugo.md", "guide/en/hugo.md"): [
        ('+++\ntitle = "部署"\nweight = 10\n+++', '+++\ntitle = "Deploying"\nweight = 10\n+++'),
        (
            '{{% alert title="注意" %}}\n先停止服务。\n{{% /alert %}}',
            '{{% alert title="Note" %}}\nStop the service first.\n{{% /alert %}}',
        ),
        ('{{< figure src="/pot.png" >}}', '{{< figure src="/pot.png" >}}'),
        ('当前版本是 {{< param "version" >}}。', 'The current version is {{< param "version" >}}.'),
        (
            "{{< note >}}\n\n端口是 8080。\n\n{{< /note >}}",
            "{{< note >}}\n\nThe port is 8080.\n\n{{< /note >}}",
        ),
    ],
    ("guide/zh/tabs.mdx", "guide/en/tabs.mdx"): [
        ("import Tabs from '@theme/Tabs';", "import Tabs from '@theme/Tabs';"),
        ("# 用法 {#usage}", "# Usage {#usage}"),
        ("{/* 待补充 */}", "{/* to be extended */}"),
        (
            '<Tabs>\n<TabItem value="a" label="命令行">\n\n运行 `teapot`。\n\n</TabItem>\n</Tabs>',
            '<Tabs>\n<TabItem value="a" label="Command line">\n\nRun `teapot`.\n\n</TabItem>\n</Tabs>',
        ),
        (
            ":::tip[提示]\n\n缓存可以随时删除。\n\n:::",
            ":::tip[Hint]\n\nThe cache can be deleted at any time.\n\n:::",
        ),
    ],
    ("guide/zh/kana.md", "guide/en/kana.md"): [
        ("# 日文键名", "# Japanese keys"),
        (
            "键名可以是假名，例如 きゅうす\nティーポット 和 ﾎﾟｯﾄ。",
            "A key may be kana, such as きゅうす\nティーポット and ﾎﾟｯﾄ.",
        ),
        ("これは Teapot の\nキャッシュです。", "これは Teapot の\nキャッシュです。"),
    ],
}


def run(repo, program, *args, code=0, **options):
    command = [Path(sys.argv[1], program).absolute(), *args]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == code, f"{args}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def report(repo, *args, code):
    return json.loads(run(repo, "twinpage", *args, "--format", "json", code=code))


def adopt(repo, files=CACHE, top="", tables=""):
    repo.commit("docs: begin", files)
    run(repo, "twinpage", "init")
    repo.write("twinpage.toml", top + repo.read("twinpage.toml") + tables)
    repo.commit("chore: adopt twinpage")


def refuse(repo, hook, script="exit 1"):
    repo.write(f".git/hooks/{hook}", f"#!/bin/sh\n{script}\n")
    (repo.root / ".git/hooks" / hook).chmod(0o755)


def fill(repo, answers):
    """Change both paragraphs, and answer the packet that is written for them."""
    adopt(repo)
    repo.commit("docs: raise the limits", {SOURCE: CACHE[SOURCE].replace("30", "45").replace("100", "200")})
    run(repo, "twinpage", "translate", "--export", "packet.json")
    packet = json.loads(repo.read("packet.json"))
    for segment in packet["segments"]:
        segment["translation"] = answers[segment["source"]]
    repo.write("packet.json", json.dumps(packet, ensure_ascii=False, indent=1) + "\n")


def records(repo):
    files = dict(CACHE)
    for paths, passages in PAGES.items():
        for side, path in enumerate(paths):
            files[path] = "\n\n".join(passage[side] for passage in passages) + "\n"
    adopt(repo, files)
    run(repo, "twinpage", "accept", "guide/zh/material.md", "--waive", "number")
    repo.commit("docs: waive the telephone number")
    record = repo.read(".twinpage/guide/en/material.md.sync")
    assert "reordered" in record and "waive number" in record
    in_sync = report(repo, "check", code=0)
    repo.git("tag", "in-sync")
    repo.replace(SOURCE, "30", "45")
    repo.replace(TARGET, "It holds", "It keeps")
    repo.replace("README.md", "very small", "tiny")
    repo.replace("guide/zh/material.md", "请先备份数据", "请先备份配置")
    repo.replace("guide/zh/material.md", "7 天", "9 天")
    repo.replace("guide/zh/hugo.md", "8080", "9090")
    repo.replace("guide/zh/tabs.mdx", "随时删除", "随时清空")
    repo.replace("guide/zh/kana.md", "可以是", "必须是")
    repo.commit("docs: edit one side")
    return {"in-sync": in_sync, "main": report(repo, "check", code=1)}


# Each page is a list of (Chinese, English) passages. Every one holds a 30, and syntax that was misread.
DIALECTS = {
    "tabs.mdx": [
        ('<Card href="https://a.example/" />',) * 2,
        ('<Tabs>\n  \t<Tab label="甲">', '<Tabs>\n  \t<Tab label="One">'),
        ("    \t等待 30 秒。", "    \tWait 30 seconds."),
        ("  \t</Tab>\n</Tabs>",) * 2,
    ],
    "code.mdx": [
        ("等待 30 秒。", "Wait 30 seconds."),
        ('<CodeBlock language="sh">\n{`sleep 7`}\n</CodeBlock>',) * 2,
    ],
    "material.md": [
        (":material-plus: 等待 30 秒。", ":material-plus: Wait 30 seconds."),
        ("!!! 注意\n\n    `cache.clear()`", "!!! 注意\n\n    `cache.clear()`"),
    ],
    "myst.md": [
        ("```{exercise}\n:label: a\n\n`wait(30)`\n\n`stop()`\n```",) * 2,
        (":::{figure} a.png\n一条队列。\n:::", ":::{figure} a.png\nOne queue.\n:::"),
    ],
    "nuxt.md": [('::card{to="/a"}\n等待 30 秒。\n::', '::card{to="/a"}\nWait 30 seconds.\n::')],
    "mdn.md": [('{{domxref("Cache")}} 等待 30 秒。', '{{domxref("Cache")}} waits 30 seconds.')],
    "formula.md": [("$\nt_1 = 30\n$",) * 2, ("{* a.py *}\n{* b.py *}",) * 2],
    "boxes.md": [
        ("/// note\n\n<hr>\n///",) * 2,
        (":::: info\n::: tip\n等待 30 秒。\n::::", ":::: info\n::: tip\nWait 30 seconds.\n::::"),
    ],
    "docusaurus.md": [
        ("import Tabs from '@theme/Tabs';",) * 2,
        (
            '<Tabs groupId="a">\n\n等待 30 秒。\n\n</Tabs>',
            '<Tabs groupId="a">\n\nWait 30 seconds.\n\n</Tabs>',
        ),
    ],
}


def misread_pages(repo, with_debt=False):
    """The pages of `debt` are behind when they are recorded. Later commits leave the records alone."""

    def change(folder, old, new):
        for name in DIALECTS if with_debt or not folder.startswith("debt") else ():
            repo.write(f"{folder}/{name}", repo.read(f"{folder}/{name}").replace(old, new))

    files, tables = {}, ""
    for folder, mode in (("generated", "generated"), ("translated", "translated"), ("debt", "translated")):
        for ending in ("md", "mdx"):
            tables += f'[[pairs]]\nsource = "{folder}/zh/*.{ending}"\ntarget = "{folder}/en/*.{ending}"\n'
            tables += f'mode = "{mode}"\n'
        for name, passages in DIALECTS.items():
            for side, language in enumerate(("zh", "en")):
                blocks = [("# 缓存", "# Cache"), *passages, ("用完请关闭。", "Close it after use.")]
                files[f"{folder}/{language}/{name}"] = "\n\n".join(each[side] for each in blocks) + "\n"
    repo.commit("docs: begin", files | {"twinpage.toml": tables + '[rules]\nbanner = "off"\n'})
    change("debt/zh", "30", "45")
    repo.commit("docs: fall behind")
    run(repo, "twinpage", "init")
    repo.commit("chore: adopt twinpage")
    assert {" debt " in repo.read(f".twinpage/debt/en/{name}.sync") for name in DIALECTS} == {with_debt}
    facts = {"adopted": report(repo, "check", code=0)}
    repo.git("tag", "adopted")
    for folder in ("generated", "translated"):
        change(f"{folder}/zh", "30", "45")
    change("debt/en", "Wait", "Now wait")
    change("debt/en", "One queue", "A queue")
    repo.commit("docs: edit the sources, and polish what is behind")
    facts["behind"] = report(repo, "check", code=1)
    repo.git("tag", "behind")
    for folder in ("generated", "translated", "debt"):
        change(f"{folder}/en", "30", "45")
    repo.commit("docs: follow by hand")
    return facts | {"main": report(repo, "check", code=1)}


def dialects(repo):
    return misread_pages(repo)


def packet(repo):
    fill(repo, ANSWERS)


def answers(repo):
    fill(repo, ANSWERS | {"最多保存 200 个条目。": "It holds at most 999 entries."})
    run(repo, "twinpage", "translate", "--import", "packet.json", code=1)
    (repo.root / "packet.json").unlink()


def journal(repo):
    fill(repo, ANSWERS)
    run(repo, "python", "-c", DIE_BEFORE_THE_RECORD, "translate", "--import", "packet.json", code=9)
    (repo.root / "packet.json").unlink()


def approved_command(repo):
    settings = '\n[translate]\nengine = "command"\ncommand = "sh fill.sh"\n'
    adopt(repo, CACHE | {"fill.sh": ENGINE}, tables=settings)
    approve(repo)


def approved_server(repo):
    """The address is fixed and cannot exist. A proxy on a loopback port answers for it."""
    adopt(
        repo, tables='\n[translate]\nengine = "openai"\nmodel = "any"\nbase-url = "http://model.invalid/v1"\n'
    )
    with ModelServer(ANSWERS) as server:
        approve(repo, env=os.environ | {"http_proxy": server.url().removesuffix("/v1"), "no_proxy": ""})


def approve(repo, **options):
    repo.commit("docs: wait longer", {SOURCE: CACHE[SOURCE].replace("30", "45")})
    run(repo, "twinpage", "translate", "--approve-engine", **options)
    repo.git("checkout", ".")


def feature(repo, top=""):
    adopt(repo, CACHE | {"CHANGELOG.md": CHANGELOG}, top)
    repo.git("switch", "-qc", "topic")
    repo.commit("feat: add retries", {"app.py": "retries = 3\n"})


def open_pull(repo):
    feature(repo)
    report(repo, "land", "--title", "feat: a title given by hand", code=3)


def merged_pull(repo):
    feature(repo, 'merge = "squash"\n')
    report(repo, "land", "--confirm", report(repo, "land", code=3)["token"], code=0)


def uncommitted(repo):
    feature(repo)
    refuse(repo, "pre-commit")
    report(repo, "land", code=1)


def untagged_release(repo):
    adopt(repo, CACHE | {"CHANGELOG.md": CHANGELOG})
    refuse(repo, "reference-transaction", "! grep -q refs/tags/")
    return fail_to_release(repo, code=2)


def unverified_release(repo):
    adopt(repo, CACHE | {"CHANGELOG.md": CHANGELOG}, tables='\n[release]\nverify = "test -e .git/works"\n')
    return fail_to_release(repo, code=1)


def fail_to_release(repo, code):
    token = report(repo, "release", code=3)["token"]
    run(repo, "twinpage", "release", "--confirm", token, code=code)
    return {"token": token}


def keep(case, home=HERE):
    folder = home / case.__name__
    shutil.rmtree(folder, ignore_errors=True)
    kept = Repo(folder)
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo.create(Path(scratch))
        facts = (case(repo) or {}) | {"branch": repo.git("branch", "--show-current")}
        kept.write("facts.json", json.dumps(facts, ensure_ascii=False, indent=1) + "\n")
        kept.write("history", subprocess.check_output(["git", "fast-export", "--all"], cwd=repo.root))
        repo.git("add", "-A")
        for path in repo.git("diff", "--cached", "--name-only").splitlines():
            kept.write(f"uncommitted/{path}", repo.read(path))
        state = repo.root / ".git/twinpage"
        for file in state.rglob("*"):
            if file.is_file() and file.suffix not in {".cache", ".lock"}:
                kept.write(f"state/{file.relative_to(state)}", file.read_bytes())


def keep_trash():
    """A snapshot names its file in full, so the folder has a fixed name."""
    shutil.rmtree(HERE / "trash", ignore_errors=True)
    project = Repo(Path("/tmp/teapot"))
    project.root.mkdir()
    project.write("notes.txt", "\ufeff第一稿\r\n")
    settings = os.environ | {"STEADYHAND_TRASH": str((HERE / "trash").absolute())}
    run(project, "steadyhand", "replace", "notes.txt", "一", "二", env=settings)
    run(project, "steadyhand", "write", "notes.txt", input="third\n", env=settings)
    shutil.rmtree(project.root)


def use_fixed_identity():
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    for role in ("AUTHOR", "COMMITTER"):
        identity = {"NAME": "Test", "EMAIL": "test@example.com", "DATE": "2026-01-01T00:00:00Z"}
        os.environ.update({f"GIT_{role}_{key}": value for key, value in identity.items()})


if __name__ == "__main__":
    use_fixed_identity()
    for case in (records, dialects, packet, answers, journal, approved_command, approved_server):
        keep(case)
    for case in (open_pull, merged_pull, uncommitted, untagged_release, unverified_release):
        keep(case)
    keep_trash()
