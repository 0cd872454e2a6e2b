"""Readers see which passages nobody has reviewed."""

import pytest
from playwright.sync_api import expect

from support.repo import Repo
from support.site import MKDOCS, build, fits, served
from support.translating import SOURCE, ZH, round_trip, start

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """The guide has two unreviewed blocks. Another page has one that is stale too, and a third has none."""
    repo = Repo.create(tmp_path_factory.mktemp("unreviewed") / "project")
    stale, read = ZH.replace("guide", "stale"), ZH.replace("guide", "read")
    repo.commit(files={"mkdocs.yml": MKDOCS, stale: "# 用法\n", read: "# 解压\n"})
    round_trip(start(repo, SOURCE + "\n```sh\nmake\n```\n", None, "translated"))
    assert repo.twinpage("accept", read, *(f"{ZH}:{line}" for line in (1, 5, 7, 10))).code == 0
    repo.commit(files={stale: "# 用法和限制\n"})
    with served(repo.root.with_name("project-site")) as top:
        assert build(repo.root, site_url=top).warnings == []
        yield top


def test_the_page_says_it_quietly_and_side_by_side_marks_each_block(reader):
    page = reader.open("en/guide/")
    expect(page.locator(".tp-notice, .tp-unreviewed")).to_have_count(0)
    page.get_by_role("link", name="no person has reviewed yet: 2 of 6").click()
    marked = page.locator(".tp-cell", has_text="Not reviewed")
    expect(marked).to_contain_text(["The time-out is 30 seconds.", "Run"])
    expect(marked).to_have_count(2)
    assert fits(page)
    expect(reader.open("guide/?compare").locator(".tp-cell:lang(en) .tp-unreviewed")).to_have_text(
        ["未经审校"] * 2
    )


def test_a_stale_page_says_both_and_a_reviewed_page_or_an_original_says_nothing(reader):
    page = reader.open("en/stale/")
    expect(page.locator(".tp-notice, .tp-translated")).to_contain_text(["out of date", "1 of 1"])
    for url in ("en/read/", "guide/"):
        expect(reader.open(url).locator("article h1")).to_be_visible()
        expect(page.locator(".tp-translated")).to_have_count(0)
