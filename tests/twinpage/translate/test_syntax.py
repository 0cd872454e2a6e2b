"""Syntax is never translated and the text in it is. What import refuses, `check` finds in a page."""

import pytest

from support.repo import Repo
from support.translating import bring_back, export

PAIRS = '[[pairs]]\nsource = "zh/*"\ntarget = "en/*"\nmode = "translated"\n'
FIGURE = '{{< figure src="/a.png" caption="请求流程" >}}'
CHART = "```mermaid\ngraph TD\n  A[开始] --> B[结束]\n```"
CASES = {
    "caption": ("md", FIGURE, {"请求流程": "Request flow"}, ("Request flow", "请求流程")),
    "path": ("md", FIGURE.replace("a.png", "c.png"), {"请求流程": "Request flow"}, ("/c.png", "/b.png")),
    "liquid": (
        "md",
        "欢迎使用 {{ site.product }}。",
        {"欢迎使用": "Welcome to", "。": "."},
        ("{{ s", "{ { s"),
    ),
    "labels": ("md", CHART, {"开始": "Start", "结束": "End"}, ("Start] --> B[End", "开始] --> B[结束")),
    "attribute": ("mdx", '<Tab label="安装" value="a" />', {"安装": "Install"}, ('"a"', '"b"')),
    "indented": (
        "mdx",
        "<Step>\n    等待 30 秒。\n</Step>",
        {"等待 30 秒。": "Wait 30 seconds."},
        ("30", "60"),
    ),
    "mdx": ("mdx", "延迟低于 5 ms。", {"延迟低于 5 ms。": "Latency is under 5 ms."}, ("under ", "<")),
    "toml": (
        "md",
        '+++\nslug = "a"\ntitle = """\n等待 30 秒\n"""\n+++',
        {"等待 30 秒": "Wait 30 seconds"},
        ("30", "60"),
    ),
    "yaml": (
        "md",
        "---\ndescription: |\n  等待 30 秒\n  再试\n---",
        {"等待 30 秒": "Wait 30 seconds", "再试": "Retry"},
        ("30", "60"),
    ),
    "emphasis": (
        "md",
        "**注意：** 请先备份。",
        {"注意：": "Note:", "请先备份。": "Back up."},
        ("** B", "**B"),
    ),
}
RESPELT = {"toml": '+++\nslug = "a"\ntitle = "等待 30 秒"\n+++'}


def translated(text, words):
    for chinese, english in words.items():
        text = text.replace(chinese, english)
    return text


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    """One project with a page for each case: what a faulty import says, and what a good one then writes."""
    repo = Repo.create(tmp_path_factory.mktemp("syntax"))
    pages = {f"zh/{name}.{case[0]}": f"{case[1]}\n" for name, case in CASES.items()}
    repo.commit(files={"twinpage.toml": PAIRS, **pages})

    def answer(segment, fault=False):
        _, _, words, change = CASES[segment["path"][3:].partition(".")[0]]
        text = translated(segment["source"], words)
        return text.replace(*change) if fault else text

    packet = export(repo)
    said = bring_back(repo, packet, lambda segment: answer(segment, fault=True)).err
    assert bring_back(repo, packet, answer).err == "" and repo.findings() == []
    written = {path: repo.read(f"en/{path[3:]}") for path in pages}
    for path, case in zip(pages, CASES.values(), strict=True):
        repo.write(f"en/{path[3:]}", written[path].replace(*case[3]))
    return said, written, repo.findings()


@pytest.mark.parametrize("name", CASES)
def test_a_good_answer_is_written_and_a_fault_is_known_to_import_and_check_alike(refused, name):
    (said, written, found), (suffix, source, words, _) = refused, CASES[name]
    assert written[f"zh/{name}.{suffix}"] == f"{translated(RESPELT.get(name, source), words)}\n"
    refusal = next(line for line in said.splitlines() if f"zh/{name}." in line)
    assert any(f"{each['rule']}: " in refusal for each in found if each["path"] == f"en/{name}.{suffix}")
