"""What pages written for Nextra and Fumadocs need."""

from support.site import MKDOCS, build
from twinpage.markdown.parse.parser import parse_text


def test_the_heading_ids_and_link_components_of_nextra_lead_to_their_sections(repo):
    start = '# Start\n\n<Link href="/guide#setup">this</Link>, not <Link to="javascript:go()">it</Link>.\n'
    repo.commit(
        files={
            "mkdocs.yml": MKDOCS.replace("[twinpage]", "[twinpage: {default_language: en}]"),
            "docs/en/start.mdx": start,
            "docs/zh/start.mdx": '# 开始\n\n参见<Link href="/guide#setup">这里</Link>。\n',
            "docs/en/guide.mdx": "# Guide\n\n## First steps [#setup]\n\n## A fix [#12]\n",
            "docs/zh/guide.mdx": "<Callout>\n小心。\n</Callout>\n\n## 第一步 [#setup]\n\n## 修复 [#12]\n",
        }
    )
    site = build(repo.root)
    assert site.warnings == []
    assert site["start"].links == {"¶": "#start", "this": "../guide/#setup"}
    assert site["zh/start"].links["这里"] == "../guide/#setup"
    assert "说明" in site["zh/guide"].article and "Callout" not in site["zh/guide"].article
    assert 'id="setup"' in site["zh/guide"].article
    assert "[#setup]" not in site["zh/guide"].article and "[#12]" in site["zh/guide"].article


def test_a_bracketed_id_names_its_heading_and_stays_in_the_text_that_records_know():
    (heading,) = parse_text("## First steps [#setup]\n", "a.mdx").blocks
    assert (heading.anchor, heading.source) == ("setup", "First steps [#setup]")
