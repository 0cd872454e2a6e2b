"""A version 1 record gives each block the verdict that it had. `tests/test_stored.py` opens real ones."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from twinpage.language import CHINESE, ENGLISH
from twinpage.markdown.parse.parser import earlier_blocks, parse_text
from twinpage.project.pairs import Pair
from twinpage.sync.align import align
from twinpage.sync.matching import match_record
from twinpage.sync.migration import migrate_record
from twinpage.sync.recording import record_groups

LANGUAGES = CHINESE, ENGLISH
SOURCE = """+++
description = \"\"\"
缓存默认开启。
\"\"\"
+++

{{% alert title="注意" %}}
先停止 1 号服务。
{{% /alert %}}

::: tip
端口是 8080。
:::

端口是 8080。

{/* 第 2 段

第 3 段 */}

日志保留 7 天。
"""
TARGET = """+++
description = \"\"\"
The cache is on by default.
\"\"\"
+++

{{% alert title="Note" %}}
Stop service 1 first.
{{% /alert %}}

::: tip
The port is 8080.
:::

The port is 8080.

{/* Part 2

Part 3 */}

Logs are kept for 7 days.
"""


def old_record(source, target):
    return record_groups(
        align(earlier_blocks(source, "", 1), earlier_blocks(target, "", 1), LANGUAGES, set())
    )


def verdicts(record, source, target, path="page.md"):
    pages = parse_text(source, path), parse_text(target, path)
    pair = Pair(path, path, source_language=LANGUAGES[0], target_language=LANGUAGES[1])
    return match_record(migrate_record(record, 1, *pages, pair), *(page.blocks for page in pages), LANGUAGES)


def unsettled(source, target=TARGET):
    found = verdicts(old_record(SOURCE, TARGET), source, target)
    return [(v.state, (v.source or v.target)[0].source) for v in found if v.state != "synced"]


def test_blocks_that_were_split_joined_or_never_seen_stay_in_sync():
    found = verdicts(old_record(SOURCE, TARGET), SOURCE, TARGET)
    assert [(v.state, len(v.source), len(v.target)) for v in found] == [("synced", 1, 1)] * 8


def test_a_stale_block_stays_stale_in_each_of_its_parts():
    assert unsettled(SOURCE.replace("1 号", "5 号")) == [
        ("changed", "注意"),
        ("changed", "先停止 5 号服务。"),
    ]


def test_a_joined_block_is_stale_if_one_of_its_parts_was():
    assert unsettled(SOURCE.replace("第 3 段", "第 4 段")) == [("changed", "{/* 第 2 段\n\n第 4 段 */}")]


def test_an_edited_target_stays_edited():
    assert unsettled(SOURCE, TARGET.replace("7 days", "a week")) == [("edited", "日志保留 7 天。")]


def test_a_copy_of_a_recorded_pair_stays_in_sync_in_a_new_box():
    source, target = (
        SOURCE + "\n- 甲\n\n  日志保留 7 天。\n",
        TARGET + "\n- A\n\n  Logs are kept for 7 days.\n",
    )
    assert unsettled(source, target) == [("unrecorded", "甲")]


def test_a_waiver_holds_for_each_part_of_its_block():
    record = tuple(entry._replace(waived=frozenset({"number"})) for entry in old_record(SOURCE, TARGET))
    assert [v.entry.waived for v in verdicts(record, SOURCE, TARGET)[1:]] == [{"number"}] * 7


def pairs_of(corpora, name, folder):
    (packed,) = corpora.glob(f"{name}*")
    if packed.suffix == ".bundle":
        subprocess.run(["git", "clone", "-q", packed, folder], check=True)
    else:
        subprocess.run(["tar", "-xzf", packed, "-C", folder], check=True)
    for path in sorted([*folder.rglob("*.md"), *folder.rglob("*.mdx")]):
        twin = Path(re.sub(r"/zh(?:_cn|-CN)?/", "/en/", str(path)).replace(".zh-CN.", ".en-US."))
        if twin != path and twin.exists():
            yield path.name, path.read_text("utf-8-sig"), twin.read_text("utf-8-sig")


@pytest.mark.corpora
@pytest.mark.parametrize(
    "name",
    ["ant-design", "dolphinscheduler", "fastapi", "mmengine", "nano", "opentelemetry", "rslib", "vitepress"],
)
def test_real_pages_keep_their_state_whether_in_sync_or_stale(corpora, name, tmp_path):
    chance = random.Random(1)
    for path, source, target in chance.sample(list(pairs_of(corpora, name, tmp_path)), 12):
        record = old_record(source, target)
        assert {v.state for v in verdicts(record, source, target, path)} <= {"synced"}, path
        if places := [match.end() for match in re.finditer("[的是在](?=[一-龥])", source)]:
            place = chance.choice(places)
            changed = f"{source[:place]}并非{source[place:]}"
            before = match_record(
                record, earlier_blocks(changed, "", 1), earlier_blocks(target, "", 1), LANGUAGES
            )
            after = verdicts(record, changed, target, path)
            assert all(v.state == "synced" for v in before) == all(v.state == "synced" for v in after), path
