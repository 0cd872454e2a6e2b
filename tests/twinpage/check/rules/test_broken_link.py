import pytest

from support.fidelity import findings

FILES = {"docs/en/setup.md": "# Set up v1.2\n\n<a id='x'></a>\n", "docs/en/a b/index.md": "", "logo.png": ""}


def said(url):
    found = findings("broken-link", "# 标题\n\n见此处。", f"# Title\n\nSee [here]({url}).", files=FILES)
    return [each.message for each in found]


@pytest.mark.parametrize(
    "url",
    [
        *("setup.md", "setup", "setup.html", "../setup/", "a%20b/", "../../logo.png?raw=1"),
        *("#title", "#", "setup.md#set-up-v12", "setup.md#set-up-v1-2", "setup.md#x"),
        *("https://a.test/none", "/none", "mailto:a@a.test", "../../../../issues", "@site/a.png"),
    ],
)
def test_a_link_that_works_somewhere_or_cannot_be_followed_is_left_alone(url):
    assert said(url) == []


def test_a_missing_file_is_named():
    assert said("gone.md") == ["the English links to gone.md, but docs/en/gone.md does not exist"]


def test_a_missing_anchor_is_named():
    assert said("#标题") == ["the English links to #标题, but this page has no such anchor"]
    assert said("setup.md#none") == [
        "the English links to setup.md#none, but docs/en/setup.md has no such anchor"
    ]


def test_a_link_broken_on_both_sides_is_one_finding():
    assert len(findings("broken-link", "见[这里](gone.md)。", "See [here](gone.md).")) == 1


def test_a_link_broken_only_in_the_source_is_reported_at_its_counterpart():
    [found] = findings("broken-link", "见[这里](setup.md)。", "See [here](setup.md).", files=FILES)
    assert found.message.startswith("the Chinese links to setup.md")
    assert (found.at.path, found.related.mark) == ("docs/en/page.md", "setup.md")


@pytest.mark.parametrize(
    "url",
    [
        *("pkg.runner.Runner", "pkg.dist.all_reduce", "pkg.Plot.show", "#pkg.Plot.show"),
        *("api/generated/pkg.Plot.html#pkg.Plot", "<{{ site.url }}/a>", "DOWNLOAD_URL"),
    ],
)
def test_a_link_that_only_a_generator_can_resolve_is_left_alone(url):
    assert said(url) == []


@pytest.mark.parametrize("url", ["gone.png", "gone.tar.gz", "gone.html", "gone", "app.properties"])
def test_a_missing_file_is_not_taken_for_a_reference(url):
    assert said(url)


def test_a_bare_name_is_a_label_where_sphinx_builds_the_pages():
    english, files = (
        "See [a](first-steps), [b](api/hooks) and [c](gone.md).",
        {"docs/en/conf.py": "extensions = ['myst_parser']", "docs/en/api/hooks.rst": ""},
    )
    [found] = findings("broken-link", "见此处。", english, files=files)
    assert "gone.md" in found.message


def test_a_section_of_hugo_has_its_anchors_checked():
    files = {"docs/en/guide/_index.md": "# Guide"}
    [found] = findings("broken-link", "见此处。", "See [a](guide/#guide) and [b](guide/#gone).", files=files)
    assert "guide/_index.md has no such anchor" in found.message


def test_an_explicit_id_counts_unless_it_is_an_example():
    files = {"docs/en/ids.md": "# A { #real }\n\n```md\n# B {#shown}\n```\n"}
    [found] = findings(
        "broken-link", "见此处。", "See [a](ids.md#real).\nSee [b](ids.md#shown).", files=files
    )
    assert "#shown" in found.message
