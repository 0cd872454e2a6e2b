"""A small pair of pages that passes every rule, for tests to change."""

SOURCE, TARGET = "docs/research/zh-CN/cache.md", "docs/research/en/cache.md"
RECORD = f".twinpage/{TARGET}.sync"
BANNER = "> Generated from the Chinese source [cache.md](../zh-CN/cache.md). Do not edit by hand."

CHINESE = [
    "# 缓存设计",
    "缓存保存在磁盘上，随时可以删除。",
    "每个条目都以 `digest` 作为键，内容变化后自动失效。",
    "## 淘汰策略",
    "空间不足时，最久没有用过的条目先被淘汰。",
    "- 读取不加锁\n- 写入整体替换",
    "损坏的文件会被忽略，下一次运行时重建。",
]
ENGLISH = [
    "# Cache design",
    "The cache is kept on disk and may be deleted at any time.",
    "Each entry is keyed by its `digest`, and lapses when the content changes.",
    "## Eviction",
    "When space runs short, the entry that was used least recently goes first.",
    "- Reads take no lock\n- Writes replace the whole",
    "A damaged file is ignored, and is rebuilt on the next run.",
]


def page(blocks):
    return "\n\n".join(blocks) + "\n"


def pair_files(generated=True, source=SOURCE, target=TARGET):
    english = [ENGLISH[0], BANNER, *ENGLISH[1:]] if generated else ENGLISH
    return {source: page(CHINESE), target: page(english)}


def start(repo, *, recorded=True, generated=True):
    """Commit the pair, in sync, with or without a configuration and a record."""
    repo.commit("docs: add the cache note", pair_files(generated))
    if recorded:
        assert repo.twinpage("init").code == 0
        repo.commit("chore: adopt twinpage")
    return repo


def change_source(repo):
    repo.replace(SOURCE, "随时可以删除", "重启之后仍然有效")


def translate_change(repo):
    repo.replace(TARGET, "may be deleted at any time", "stays valid after a restart")


def places(findings):
    return [(finding["rule"], finding["path"], finding["line"]) for finding in findings]


def rules(findings):
    return [finding["rule"] for finding in findings]
