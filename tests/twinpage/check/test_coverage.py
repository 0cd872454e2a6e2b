import pytest

from support.team import branch, gate, step

CONFIG = """[[pairs]]
source = "docs/en/**/*.md"
target = "docs/{lang}/**/*.md"
source-language = "en"
target-languages = ["zh"]
"""
TEXTS = {
    "en": "This page tells you what the tool can do.",
    "zh": "本页说明这个工具能做什么。",
    "ja": "このページはツールの説明です。",
}


def pages(language, names, folder=""):
    return {f"docs/{language}/{folder}{name}.md": f"{TEXTS[language]} `{folder}{name}`\n" for name in names}


def missing(repo, *arguments):
    """The severity for each translation that is missing."""
    found = (each for each in repo.findings(*arguments) if each["rule"] == "missing")
    return {each["related"]["path"]: each["severity"] for each in found}


@pytest.mark.parametrize(
    ("sources", "translated", "severity"),
    [
        (2, 1, "error"),
        (4, 3, "error"),
        (10, 8, "error"),
        (10, 7, "warning"),
        (4, 2, "warning"),
        (3, 0, "warning"),
    ],
)
def test_a_missing_page_is_an_error_only_where_its_language_has_nearly_all(
    repo, sources, translated, severity
):
    repo.commit(
        files={"twinpage.toml": CONFIG} | pages("en", range(sources)) | pages("zh", range(translated))
    )
    assert [*missing(repo).values()] == [severity] * (sources - translated)


def test_each_language_and_folder_is_judged_apart_and_init_keeps_the_errors(repo):
    files = pages("en", "abc") | pages("zh", "ab") | pages("ja", "a") | pages("en", "uvwxyz", "api/")
    repo.commit(files=files)
    wanted = {"docs/zh/c.md": "error", "docs/ja/b.md": "warning", "docs/ja/c.md": "warning"}
    stubs = {path: "warning" for tag in ("zh", "ja") for path in pages(tag, "uvwxyz", "api/")}
    assert missing(repo) == wanted | stubs

    assert "Excluded docs/en/api, which nobody translates" in repo.twinpage("init").out
    assert 'exclude = ["docs/en/api/**"]' in repo.read("twinpage.toml")
    assert missing(repo) == wanted and repo.project().config.rules == {}


def test_init_excludes_no_folder_that_one_language_has_begun(repo):
    repo.commit(
        files=pages("en", "ab") | pages("zh", "ab") | pages("en", "xyz", "api/") | pages("ja", "x", "api/")
    )
    repo.twinpage("init")
    assert "exclude" not in repo.read("twinpage.toml")


@pytest.mark.parametrize(("translated", "severity"), [("abcd", "error"), ("a", "warning")])
def test_a_page_with_a_folder_of_its_own_is_judged_with_its_neighbours(repo, translated, severity):
    english, chinese = ([f"{name}/index" for name in names] for names in ("abcde", translated))
    repo.commit(files={"twinpage.toml": CONFIG} | pages("en", english) | pages("zh", chinese))
    assert set(missing(repo).values()) == {severity}


@pytest.mark.parametrize("setting", ['mode = "generated"\n', '[rules]\nmissing = "error"\n'])
def test_generated_pairs_and_a_project_that_asks_need_every_page(repo, setting):
    repo.commit(files={"twinpage.toml": CONFIG + setting} | pages("en", "abc"))
    assert set(missing(repo).values()) == {"error"}


def test_a_cached_finding_follows_its_folder(repo):
    repo.commit(files={"twinpage.toml": CONFIG} | pages("en", "abc") | pages("zh", "a"))
    assert missing(repo)["docs/zh/c.md"] == "warning"
    repo.commit(files=pages("zh", "b"))
    assert missing(repo) == {"docs/zh/c.md": "error"}


@pytest.mark.parametrize("folder", ["", "new/"])
def test_the_untranslated_pages_of_a_branch_do_not_excuse_each_other(repo, folder):
    repo.commit(files={"twinpage.toml": CONFIG} | pages("en", "abc") | pages("zh", "abc"))
    branch(repo)
    repo.commit(files=pages("en", "vwxyz", folder))
    assert [*missing(repo, "--base", "main").values()] == ["error"] * 5
    assert step(gate(repo), "docs")[0] == "blocked"


def test_a_translator_does_not_answer_for_the_last_page_of_a_folder(repo):
    repo.commit(files={"twinpage.toml": CONFIG} | pages("en", "abcd") | pages("zh", "a"))
    branch(repo)
    repo.commit(files=pages("zh", "bc"))
    assert repo.findings("--base", "main") == []
