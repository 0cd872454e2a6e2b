"""A small bilingual project, and a translator that looks its answers up."""

import json
from collections import Counter

import twinpage
from support.repo import Repo
from twinpage.markdown.parse.parser import parse
from twinpage.sync.align import align

ZH, EN = "docs/zh-CN/guide.md", "docs/en/guide.md"
RECORD = f".twinpage/{EN}.sync"
BANNER = "> Generated from the Chinese source [`../zh-CN/guide.md`](../zh-CN/guide.md). Do not edit by hand."

ANSWERS = {
    "指南": "Guide",
    "安装": "Install",
    "用法": "Usage",
    "超时为 30 秒。": "The time-out is 30 seconds.",
    "超时为 45 秒。": "The time-out is 45 seconds.",
    "缓存可以删除。": "The cache may be deleted.",
    "日志写入 `app.log`。": "Logs go to `app.log`.",
    "下载": "Download",
    "解压": "Unpack",
    "运行": "Run",
}
SOURCE = "# 指南\n\n超时为 30 秒。\n\n## 安装\n\n- 下载\n- 运行\n\n缓存可以删除。\n"
TARGET = (
    f"# Guide\n\n{BANNER}\n\nThe time-out is 30 seconds.\n\n## Install\n\n- Download\n- Run\n\n"
    "The cache may be deleted.\n"
)


def configuration(mode="generated", extra=""):
    return f'{extra}\n[[pairs]]\nsource = "docs/zh-CN/**/*.md"\ntarget = "docs/en/**/*.md"\nmode = "{mode}"\n'


def start(repo, source=SOURCE, target=TARGET, mode="generated", extra=""):
    """Commit a source and, if one is given, its accepted translation."""
    repo.write("twinpage.toml", configuration(mode, extra))
    repo.write(ZH, source)
    if target is not None:
        repo.write(EN, target)
        assert repo.twinpage("accept", ZH).code == 0
    repo.commit()
    return repo


def packet_file(repo):
    return repo.root.parent / "packet.json"


def export(repo, *args):
    """Run `translate --export`, and return the packet."""
    run = repo.twinpage("translate", "--export", packet_file(repo), *args)
    assert run.code == 0, run.err
    return json.loads(packet_file(repo).read_bytes())


def sent(repo, *args):
    """Return the source of each block that `translate` would send."""
    return [segment["source"] for segment in export(repo, *args)["segments"]]


def bring_back(repo, packet, answer, *args):
    """Fill the packet with `answer(segment)` for each segment, and import it."""
    for segment in packet["segments"]:
        segment["translation"] = answer(segment)
    packet_file(repo).write_text(json.dumps(packet))
    return repo.twinpage("translate", "--import", packet_file(repo), *args)


def round_trip(repo, *args, answers=None):
    """Export a packet, answer it from ANSWERS and `answers`, and import it."""
    known = ANSWERS | (answers or {})
    return bring_back(repo, export(repo, *args), lambda segment: known[segment["source"]], *args)


def unreviewed(repo, target=EN):
    """The first line of each block of a translation that `status` calls unreviewed."""
    (pair,) = repo.twinpage("status", target, "--format", "json").json["pairs"]
    starts = []
    for verdict in pair["verdicts"]:
        if verdict["target_lines"] and not verdict["reviewed"]:
            starts.append(verdict["target_lines"][0])
    return [repo.read(target).splitlines()[start - 1] for start in sorted(starts)]


def real_answers(project):
    """For the id of each source block, the text of its counterpart in today's target."""
    from twinpage.translate.plan.segment_ids import assign_ids

    answers = {}
    for pair in project.pairs:
        source, target = (parse(project.tree.read(path)) for path in (pair.source, pair.target))
        ids = assign_ids(pair.target, source.blocks)
        for group in align(source.blocks, target.blocks, pair.languages):
            if len(group.source) == len(group.target) == 1:
                answers[ids[group.source[0]]] = group.target[0].source
    return answers


FROM_ENGLISH = (
    '[[pairs]]\nsource = "docs/en/**/*.md"\ntarget = "docs/zh/**/*.md"\n'
    'source-language = "en"\ntarget-language = "zh-CN"\n'
)


class Translators(Repo):
    """A project whose people translate English into Chinese."""

    def start(self, pages, is_recorded=True):
        """Commit each page's source and translation."""
        self.write("twinpage.toml", FROM_ENGLISH)
        for name, (source, target) in pages.items():
            self.write(f"docs/en/{name}", source)
            self.write(f"docs/zh/{name}", target)
        if is_recorded:
            twinpage.accept(self.root, ["."])
        self.commit()

    def translate(self, answers, **options):
        """Translate with these answers, and return the blocks that were asked for."""
        asked = []

        def translator(segments):
            asked.extend(segment.source for segment in segments)
            return [answers[segment.source] for segment in segments]

        assert twinpage.translate(self.root, translator=translator, **options).failures == ()
        return asked

    def errors(self):
        findings = twinpage.check(self.root).findings
        return Counter((finding.rule, finding.path) for finding in findings if finding.severity == "error")
