"""Writing a page whose tags share lines with its prose, or whose twin uses another dialect."""

import pytest

from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.layout import compose
from twinpage.markdown.write.pieces import Piece


def written(source, texts, target=None):
    source, target = parse_text(source), target and parse_text(target)
    olds = target.blocks if target else [None] * len(texts)
    pieces = [Piece(*each) for each in zip(source.blocks, olds, texts, strict=True)]
    return compose(source, target, pieces, is_generated=not target, as_source=False)


@pytest.mark.parametrize("title", ['"注意"', "注意"])
def test_a_translated_title_stays_one_argument_of_its_shortcode(title):
    page = written("{{% alert title=" + title + " %}} 好。 {{% /alert %}}\n", ['Say "no"', "Good."])
    assert page == '{{% alert title="Say \\"no\\"" %}} Good. {{% /alert %}}\n'
    assert [block.source for block in parse_text(page).blocks] == ['Say "no"', "Good."]


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_refreshed_paragraph_stays_in_the_alert_that_its_page_has(gap):
    target = gap.join(['{{% alert title="注意" %}}', "旧。", "{{% /alert %}}\n"])
    assert written("> [!NOTE]\n> New.\n", [None, "新。"], target) == target.replace("旧", "新")
