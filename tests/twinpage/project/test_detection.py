import pytest

from support.pages import CHINESE, ENGLISH, page, pair_files


def detect(repo, chinese, english):
    for paths, text in ((chinese, CHINESE), (english, ENGLISH)):
        for path in paths:
            repo.write(path, page(text))
    return repo.project()


@pytest.mark.parametrize(
    ("source", "target", "kind"),
    [
        ("docs/research/zh-CN/x.md", "docs/research/en/x.md", "research"),
        ("docs/dev_notes/zh-CN/0.1.x.md", "docs/dev_notes/en/0.1.x.md", "dev-notes"),
        ("docs/zh/deep/x.md", "docs/en/deep/x.md", "docs"),
        ("docs/zh_cn/README.md", "docs/en_US/README.md", "docs"),
        ("docs/zh/中 文.MD", "docs/en/中 文.markdown", "docs"),
        ("docs/x.md", "en/docs/x.md", "docs"),
        ("docs/x.zh-CN.md", "docs/x.md", "docs"),
        ("docs/node.js.zh.md", "docs/node.js.en.md", "docs"),
        ("components/a/index.zh-CN.md", "components/a/index.en-US.md", "docs"),
        ("README_CN.md", "README.md", "readme"),
        ("README.md", "README_EN.md", "readme"),
        ("packages/a/README-zh.md", "packages/a/README.md", "readme"),
    ],
)
def test_a_layout_is_detected_and_survives_being_written_down(repo, source, target, kind):
    project = detect(repo, [source], [target, "CONTRIBUTING.md"])
    assert [(pair.source, pair.target, pair.kind) for pair in project.pairs] == [(source, target, kind)]
    assert repo.twinpage("init").code == 0
    assert repo.project().config.pairs and repo.project().pairs == project.pairs


def test_a_page_on_one_side_is_missing_or_an_orphan(repo):
    detect(repo, ["docs/zh/a.md", "docs/zh/b.md"], ["docs/en/a.md", "docs/en/c.md"])
    found = [(f["rule"], f["severity"], f["path"]) for f in repo.findings()]
    assert found == [("missing", "error", "docs/zh/b.md"), ("orphan", "warning", "docs/en/c.md")]


def test_sibling_topics_become_one_pattern_that_takes_the_mode_of_their_banners(repo):
    repo.commit("docs: add", pair_files())
    [layout] = detect(repo, ["docs/guide/zh-CN/new.md"], []).layouts
    assert (layout.source, layout.target, layout.mode) == (
        "docs/*/zh-CN/**/*.md",
        "docs/*/en/**/*.md",
        "generated",
    )


def test_each_page_gets_the_mode_that_its_banner_gives(repo):
    repo.commit("docs: add", pair_files())
    chinese = ["docs/research/zh-CN/a.md", "docs/research/zh-CN/b.md", "README.zh-CN.md"]
    project = detect(repo, chinese, ["docs/research/en/a.md", "docs/research/en/b.md", "README.md"])
    assert [pair.mode.name for pair in project.pairs] == ["mirrored", "translated", "translated", "generated"]


def test_a_name_that_only_looks_tagged_is_no_pair(repo):
    assert detect(repo, [], ["docs/deploy-cn.md", "docs/screen.md", "docs/en/only.md"]).pairs == []


def test_ignored_files_are_skipped(repo):
    repo.write(".gitignore", "build/\n")
    project = detect(repo, ["docs/zh/x.md", "build/zh/x.md"], ["docs/en/x.md"])
    assert [pair.source for pair in project.pairs] == ["docs/zh/x.md"]


def test_a_source_that_says_its_twin_is_generated_is_believed_before_the_twin_exists(repo):
    repo.write("docs/zh/x.md", "# 标题\n\n> 本文是中文源文件，英文版由它生成。\n\n正文。\n")
    assert [pair.mode.name for pair in repo.project().pairs] == ["generated"]
