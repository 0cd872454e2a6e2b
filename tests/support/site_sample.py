"""A small project in the nested layout, with one of everything that the site must show."""

from support.repo import Repo
from support.site import MKDOCS

PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8"/></svg>'

CACHE_ZH = """\
# 缓存设计

缓存放在本地磁盘上，
随时可以删除。读取失败时，程序会
重新计算结果。

> [!NOTE]
> 缓存目录不必提交，~~也不必备份~~。

## 失效策略

每个条目保存 30 天，之后自动清理。

1. 先比较指纹
   - 内容相同就复用
   - 否则重新计算

   ```python
   result = cache.get(key)
   ```
2. 再写回磁盘

## 存储后端

| 后端 | 适用场景 | 读取延迟 | 写入延迟 | 容量上限 | 备注 |
|---|---|---|---|---|---|
| `memory` | 单元测试 | 1 ms | 1 ms | 64 MB | 进程退出以后，所有条目都会随之丢失，因此只适合测试 |
| `sqlite` | 日常开发 | 4 ms | 9 ms | 2 GB | 多个进程可以同时读取，但是同一时刻只允许一个写入 |

## 并发写入

两个进程同时写入时，后完成的一方获胜。

{filler}
## 常见问题

旧版本的缓存会被忽略。

![示意图](img/flow.svg) ![标志](../../../art/logo.svg) 参见[安装步骤](install.md#安装步骤)。

{filler}"""

CACHE_EN = """\
# Cache design

The cache lives on the local disk
and can be deleted at any time. When a read fails, the result is computed again.

> [!NOTE]
> The cache folder need not be committed, ~~or backed up~~.

## Expiry

Each entry is kept for 30 days, and then removed.

1. Compare the fingerprints
   - Reuse the entry if they match
   - Otherwise compute it again

   ```python
   result = cache.get(key)
   ```
2. Write it back to disk

## Back ends

| Back end | Use | Read | Write | Capacity | Remarks |
|---|---|---|---|---|---|
| `memory` | Unit tests | 1 ms | 1 ms | 64 MB | Every entry is lost when the process ends, so it suits tests |
| `sqlite` | Development | 4 ms | 9 ms | 2 GB | Many processes may read at once, but only one may write |

## Concurrent writes

When two processes write at once, the later one wins.

{filler}
## Questions

A cache from an older version is ignored.

![Diagram](../zh-CN/img/flow.svg) ![Logo](../../../art/logo.svg) See [the steps](install.md#steps).

{filler}"""

RISKY = "<img src=x onerror=alert(1)>"


def sample_project(root):
    """The cache page is stale: one paragraph changed, one added and one removed."""

    def filled(text, line, start):
        for offset in (start, start + 20):
            text = text.replace("{filler}", "".join(line.format(offset + n) for n in range(16)), 1)
        return text

    repo = Repo.create(root)
    repo.git("remote", "add", "origin", "git@github.com:example/sample.git")
    repo.commit(
        files={
            "mkdocs.yml": MKDOCS,
            "art/logo.svg": PIXEL,
            "src/cache.py": "",
            "docs/guide/zh-CN/img/flow.svg": PIXEL,
            "docs/guide/zh-CN/cache.md": filled(CACHE_ZH, "第 {} 项检查已经通过。\n\n", 100),
            "docs/guide/en/cache.md": filled(CACHE_EN, "Check {} has passed.\n\n", 100),
            "docs/guide/zh-CN/install.md": "# 安装\n\n## 安装步骤\n\n用 pip 安装命令行工具。\n",
            "docs/guide/en/install.md": "# Install\n\n## Steps\n\nInstall the tool with pip.\n",
            "docs/research/zh-CN/node.js.md": "# 运行时调研\n\n这篇笔记比较了几种运行时的启动速度。\n",
            "docs/research/zh-CN/tags.md": f"# 标签 `{RISKY}`\n\n写成 `{RISKY}` 也只是文字。\n",
            "docs/research/en/tags.md": f"# Tag `{RISKY}`\n\nWritten as `{RISKY}` it is only text.\n",
            "docs/changelogs/0.9.x.md": "# Changelog 0.9\n\n- Read [the code](../../src/cache.py#L1).\n",
            "docs/changelogs/0.10.x.md": "# Changelog 0.10\n\n- [Expiry](../guide/en/cache.md#expiry).\n",
        }
    )
    source = "docs/guide/zh-CN/cache.md"
    repo.replace(source, "30 天", "90 天")
    repo.replace(
        source, "## 并发写入", "更换后端以后，请运行 `cache migrate` 迁移已有的条目。\n\n## 并发写入"
    )
    repo.replace(source, "旧版本的缓存会被忽略。\n\n", "")
    repo.commit()
    return repo
