import pytest

import twinpage
from support.pages import CHINESE, ENGLISH, page

ZH, EN = "docs/zh/a.md", "docs/en/a.md"


def pages(language, names):
    """Each page has a text of its own, so that git takes none for another's copy."""
    text = page(CHINESE if language == "zh" else ENGLISH)
    return {f"docs/{language}/{name}.md": f"{text}\n`{name}`\n" for name in names}


def source_of(repo):
    [code] = {pair.source_language.code for pair in repo.project().pairs}
    return code


def choice(repo):
    [line] = repo.project().detection.choices
    return line


def english_first(repo):
    repo.commit("docs: write", pages("en", "a"))
    repo.commit("docs: translate", pages("zh", "a"))


def test_with_no_evidence_chinese_stays_the_source_and_the_output_calls_it_a_guess(repo):
    repo.commit("docs: add", pages("zh", "a") | pages("en", "ab"))
    assert source_of(repo) == "zh-CN"
    assert "This is a guess" in choice(repo)
    assert "twinpage init --source-language en" in repo.twinpage("init").out


def test_the_side_that_appeared_first_leads(repo):
    english_first(repo)
    assert source_of(repo) == "en" and "appeared in it first" in choice(repo)


def test_one_page_of_several_that_appeared_first_is_thin_evidence(repo):
    english_first(repo)
    repo.commit("docs: add", pages("zh", "bc") | pages("en", "bc"))
    assert source_of(repo) == "en" and "thin" in choice(repo)


def test_pages_in_one_language_alone_are_the_source_without_a_question(repo):
    repo.commit("docs: write", pages("zh", "a"))
    assert "nothing is translated yet" in choice(repo) and not repo.project().detection.candidates


def test_pages_that_a_branch_brings_are_their_own_evidence(repo):
    repo.commit("chore: start", {"LICENSE": "MIT\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit("docs: add", pages("zh", "a") | pages("en", "abcd"))
    assert source_of(repo) == "en"


def begun_in_the_english_folder(repo, copied_first):
    """Chinese pages lie in docs/en, are copied to docs/zh, and the first ones are then translated."""
    chinese = pages("zh", "abc")
    repo.commit("docs: write", {path.replace("/zh/", "/en/"): text for path, text in chinese.items()})
    if copied_first:
        repo.commit("docs: copy", chinese)
    repo.commit("docs: translate", chinese | pages("en", "abc"))


@pytest.mark.parametrize("copied_first", [True, False])
def test_a_pages_first_language_is_told_by_its_text_and_not_its_folder(repo, copied_first):
    begun_in_the_english_folder(repo, copied_first)
    assert source_of(repo) == "zh-CN" and "3 of 3 pages appeared in it first" in choice(repo)
    assert repo.findings() == []


def test_an_untranslated_copy_with_no_history_did_not_appear_first(repo):
    repo.commit("docs: add", pages("zh", "abc") | pages("en", "ab") | {"docs/en/c.md": page(CHINESE)})
    assert "This is a guess" in choice(repo)


def test_translating_the_source_out_of_its_targets_language_leaves_nothing_stale(repo):
    begun_in_the_english_folder(repo, copied_first=True)
    assert repo.twinpage("init", "--source-language", "en").code == 0
    assert repo.findings() == []


@pytest.mark.parametrize(("others", "severity"), [((), "warning"), (("ja",), "error")])
def test_a_readme_with_several_translations_leads_them_so_a_wrong_command_is_an_error(repo, others, severity):
    readmes = {"README.md": "# Tool\n\nRun `count -w` to count the words that are in a file.\n"}
    readmes["README-zh.md"] = "# 工具\n\n运行 `count -m` 即可统计文件中的单词。\n"
    for tag in others:
        readmes[f"README-{tag}.md"] = "# ツール\n\n単語を数えるには `count -w` を実行してください。\n"
    repo.commit("docs: add", readmes)
    assert [(each["rule"], each["severity"]) for each in repo.findings()] == [("code", severity)]


def test_the_side_that_changes_first_leads(repo):
    repo.commit("docs: add", pages("zh", "a") | pages("en", "a"))
    for number in range(3):
        for path in (EN, ZH):
            repo.commit("docs: change", {path: f"{repo.read(path)}\n`{number}`\n"})
    assert source_of(repo) == "en" and "changed first 3 times out of 3" in choice(repo)


@pytest.mark.parametrize(("names", "is_thin"), [("abc", True), ("abcdef", False)])
def test_the_side_with_more_pages_leads(repo, names, is_thin):
    repo.commit("docs: add", pages("zh", "a") | pages("en", names))
    assert (source_of(repo), "thin" in choice(repo)) == ("en", is_thin)


def test_front_matter_that_tracks_a_source_marks_the_translation(repo):
    repo.commit(
        "docs: add", {EN: page(ENGLISH), ZH: "---\ndefault_lang_commit: abc\n---\n\n" + page(CHINESE)}
    )
    assert source_of(repo) == "en"


def test_a_readme_follows_the_documentation(repo):
    repo.commit("docs: write", pages("zh", "a") | {"README.md": page(ENGLISH)})
    repo.commit("docs: translate", pages("en", "a") | {"README_zh.md": page(CHINESE)})
    assert source_of(repo) == "zh-CN"


def test_a_readme_that_names_its_source_does_not_follow_the_documentation(repo):
    translation = "---\ndefault_lang_commit: abc\n---\n\n" + page(CHINESE)
    readmes = {"README.md": page(ENGLISH), "README_zh.md": translation}
    repo.commit("docs: add", pages("zh", "abcd") | pages("en", "a") | readmes)
    assert {"README.md", ZH} <= {pair.source for pair in repo.project().pairs}


def test_records_hold_the_direction_after_the_source_is_rewritten(repo):
    repo.commit("docs: add", pages("zh", "a") | pages("en", "a"))
    assert repo.twinpage("accept", ZH).code == 0
    rewritten = {ZH: "全文已经重写。\n", EN: "The page is all new.\n"}
    japanese = {"docs/ja/a.md": "# キャッシュ\n\nいつでも削除できます。\n"}
    repo.commit("docs: rewrite", pages("en", "bcdef") | rewritten | japanese)
    assert source_of(repo) == "zh-CN" and "records" in choice(repo)


def test_records_win_over_all_else_even_with_a_third_language_and_after_a_move(repo):
    repo.commit("docs: add", pages("zh", "a") | pages("en", "a"))
    assert repo.twinpage("accept", ZH).code == 0
    repo.commit(
        "docs: more", pages("en", "bcdef") | {"docs/ja/a.md": "# キャッシュ\n\nいつでも削除できます。\n"}
    )
    assert source_of(repo) == "zh-CN" and "records" in choice(repo)
    repo.git("mv", "docs", "manual")
    repo.commit("docs: move")
    assert source_of(repo) == "zh-CN"


def test_a_record_keeps_its_pair_when_the_translation_is_deleted(repo):
    repo.commit("docs: add", {"docs/a.md": page(CHINESE), "docs/a.en.md": page(ENGLISH)})
    assert repo.twinpage("accept", "docs").code == 0
    (repo.root / "docs/a.en.md").unlink()
    assert [(each["rule"], each["path"]) for each in repo.findings()] == [("missing", "docs/a.md")]


def test_a_branch_cannot_flip_the_direction(repo):
    english_first(repo)
    repo.git("switch", "-c", "work")
    repo.replace(EN, "may be deleted at any time", "must never be deleted")
    repo.commit("docs: more", pages("zh", "bcdefgh"))
    repo.commit("docs: more", pages("en", "bcd") | {"hugo.toml": 'defaultContentLanguage = "zh"\n'})
    assert source_of(repo) == "en"
    gate = twinpage.gate(repo.root, no_changelog="docs only")
    assert not gate.ready and ("stale", EN) in [(each.rule, each.path) for each in gate.findings]


def test_a_cached_detection_follows_the_files_and_survives_damage(repo):
    repo.commit("docs: add", pages("zh", "a") | pages("en", "a"))
    first = repo.project().detection
    assert repo.project().detection == first
    for damage in ("", "[1]", "{}", "null"):
        (repo.root / ".git/twinpage/detection.cache").write_text(damage)
        assert repo.project().detection == first
    repo.write(EN, "> Generated from the Chinese source [a.md](../zh/a.md). Do not edit by hand.\n")
    assert [pair.mode.name for pair in repo.project().pairs] == ["generated"]


def test_a_cached_detection_follows_the_base_when_it_catches_up(repo):
    repo.commit("docs: add", pages("zh", "abc") | pages("en", "abc"))
    repo.git("switch", "-qc", "topic")
    repo.commit("docs: write", pages("en", "defghijklm"))
    assert source_of(repo) == "zh-CN"
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--ff-only", "topic")
    assert source_of(repo) == "en"
