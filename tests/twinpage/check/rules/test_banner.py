from support.fidelity import findings

BANNER = "> Generated from the Chinese source [page.md](../zh-CN/page.md). Do not edit by hand."


def test_a_generated_page_without_a_banner_is_a_warning():
    [found] = findings("banner", "# 标题", "# Title", mode="generated")
    assert (found.severity, found.at.path, found.at.line) == ("warning", "docs/en/page.md", 1)


def test_a_banner_satisfies_every_rule():
    assert findings(None, "# 标题", f"# Title\n\n{BANNER}", mode="generated") == []


def test_a_page_that_people_write_needs_none():
    assert findings("banner", "# 标题", "# Title") == []
