import pytest

from support.fidelity import Files
from twinpage.language import CHINESE, ENGLISH, language_for
from twinpage.links.resolver import locate
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair

PATHS = [
    *("README.md", "api/server.py", "docs/zh/a.md", "docs/en/a.md", "docs/ja/a.md", "docs/ja/only.md"),
    *("docs/en/api.md", "docs/en/b.md", "docs/en/b.html", "docs/en/b/index.md", "docs/en/v1.0/README.md"),
]
PAIRS = [
    Pair("docs/zh/a.md", "docs/en/a.md", source_language=CHINESE, target_language=ENGLISH),
    Pair("docs/zh/a.md", "docs/ja/a.md", target_language=language_for("ja")),
]


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("b", "docs/en/b.md"),
        ("b/", "docs/en/b/index.md"),
        ("b.html", "docs/en/b.html"),
        ("v1.0", "docs/en/v1.0/README.md"),
        ("../../api", "api"),
        ("/a", "docs/en/a.md"),
        ("/api", "docs/en/api.md"),
        ("/only", "docs/ja/only.md"),
        ("/", None),
        ("/../README.md", None),
        ("//docs/en/a.md", None),
    ],
)
def test_a_link_that_may_mean_several_things_leads_to_the_likeliest(url, path):
    found = locate(PageIndex(Files(dict.fromkeys(PATHS, "")), PAIRS), "docs/en/a.md", url)
    assert (found and found.path) == path


def test_an_exact_anchor_wins_over_one_with_the_same_letters():
    ids = PageIndex(Files({"a.md": "# Step 1 1\n\n# Step 11\n"}), []).ids("a.md")
    found = [ids.anchor_for(name) for name in ("step-11", "Step-11", "step_1_1", "step-2")]
    assert found == ["step-11", "step-11", "step-1-1", None]
