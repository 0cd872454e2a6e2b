import pytest

from support.fidelity import findings, translated

NOTE = "This page is kept by the people who run the service."


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("> Queue sink connector", "> Queue sink connector"),
        ("TypeError: the job has no queue.", "TypeError: the job has no queue."),
        ("- [Fix] Close the socket when the job ends", "- [Fix] Close the socket when the job ends"),
        (f"**Output**\n\n::: tip\n{NOTE}\n:::", f"**输出**\n\n::: tip\n{NOTE}\n:::"),
        (f"```md\n{NOTE}\n```\n\n{NOTE}", f"```md\n{NOTE}\n```\n\n{NOTE}"),
        (
            "```mermaid\ngraph LR\nA[Read the input] --> B\n```",
            "```mermaid\ngraph LR\nA[Read the input] --> B\n```",
        ),
    ],
)
def test_english_that_projects_keep_by_custom_is_not_reported(english, chinese):
    assert translated("untranslated", english, chinese, "zh") == []


def test_a_diagram_with_its_labels_in_chinese_is_an_error():
    diagram = "```mermaid\ngraph LR\nA[读取输入] --> B\n```"
    assert [each.severity for each in findings("untranslated", diagram, diagram)] == ["error"]


@pytest.mark.parametrize(
    ("suffix", "mark"), [(".md", "<!-- twinpage: keep -->"), (".mdx", "{/* twinpage: keep */}")]
)
def test_the_mark_that_the_help_line_offers_settles_the_finding_on_either_side(suffix, mark):
    (found,) = translated("untranslated", NOTE, NOTE, "ja", suffix=suffix)
    assert found.severity == "error"
    assert f"`{mark}`" in found.help
    assert translated("untranslated", NOTE, f"{mark}\n{NOTE}", "ja", suffix=suffix) == []
    assert translated("untranslated", f"{mark}\n{NOTE}", NOTE, "ja", suffix=suffix) == []


def test_text_that_three_translations_keep_is_a_warning_and_the_cache_follows_the_other_two(repo):
    def severities():
        findings = repo.twinpage("check", "en/a.md", "--format", "json").json["findings"]
        return [finding["severity"] for finding in findings if finding["rule"] == "untranslated"]

    layout = 'source = "en/*.md"\ntarget = "es/*.md"\nsource-language = "en"\ntarget-language = "es"\n'
    repo.write("twinpage.toml", f"[[pairs]]\n{layout}")
    for page in "abc":
        repo.write(f"en/{page}.md", NOTE)
        repo.write(f"es/{page}.md", NOTE)
    assert severities() == ["warning"]
    repo.write("es/c.md", "Esta página la mantienen quienes operan el servicio.")
    assert severities() == ["error"]


def test_a_description_is_prose_even_if_most_of_its_words_are_names():
    page = "---\ndescription: Metrics for Kafka Streams\n---\n"
    assert [each.severity for each in translated("untranslated", page, page, "es")] == ["error"]


@pytest.mark.parametrize("around", ["{}", "See {} for it."])
def test_a_short_caption_in_a_shortcode_is_judged_by_itself(around):
    page = around.format('{{< figure src="/a.png" caption="请求流程" >}}')
    assert [each.severity for each in findings("untranslated", page, page)] == ["error"]


def test_a_page_that_is_mostly_a_copy_is_one_finding():
    page = "".join(f"## API\n\nStep {number} is done by the people who run it.\n\n" for number in range(5))
    [found] = translated("untranslated", page + NOTE, page + NOTE, "zh")
    assert found.severity == "error" and "in 6 of this page's 11 blocks" in found.message
