"""The `[encodings]` table, as each command meets it."""

import pytest

from support.landing import feature, run
from support.pages import SOURCE, TARGET, change_source, pair_files, places, rules
from support.translating import EN, ZH, configuration, round_trip, start
from twinpage.project.encodings import encoding_of

NAMED = '[encodings]\n"docs/research/zh-CN" = "GBK"\n'


def save_as(repo, path, encoding):
    repo.write(path, repo.read(path).encode(encoding))


@pytest.fixture
def legacy(repo):
    """A pair whose source is in GBK, with no configuration."""
    files = pair_files()
    repo.commit("docs: add", files | {SOURCE: files[SOURCE].encode("gbk")})
    return repo


def test_the_first_pattern_or_folder_that_fits_wins():
    table = {"docs/zh/new/**": "utf-8", "docs/zh": "gbk", "*.md": "big5"}
    paths = "docs/zh/new/a.md", "docs/zh/old/a.md", "NEWS.md", "docs/zh-TW/a.md"
    assert [encoding_of(path, table) for path in paths] == ["utf-8", "gbk", "big5", "utf-8"]


def test_a_page_in_another_encoding_is_refused_until_either_cure_is_taken(legacy):
    [finding] = legacy.findings()
    assert (finding["rule"], finding["path"]) == ("unreadable", SOURCE)
    assert "save it as UTF-8" in finding["help"] and "[encodings]" in finding["help"]
    legacy.write("twinpage.toml", NAMED)
    assert legacy.findings() == []
    legacy.write("twinpage.toml", "")
    assert rules(legacy.findings()) == ["unreadable"]  # and not what the cache holds
    legacy.write(SOURCE, pair_files()[SOURCE])
    assert legacy.findings() == []


def test_history_is_read_in_the_named_encoding_and_its_record_outlasts_a_conversion(legacy):
    legacy.write(SOURCE, pair_files()[SOURCE])
    change_source(legacy)
    converted = legacy.read(SOURCE)
    save_as(legacy, SOURCE, "gbk")
    legacy.commit("docs: edit", {"twinpage.toml": NAMED})
    assert places(legacy.findings()) == [("stale", SOURCE, 3)]
    assert legacy.twinpage("init").code == 0
    legacy.write("twinpage.toml", legacy.read("twinpage.toml").replace("GBK", "utf-8"))
    legacy.commit("docs: convert", {SOURCE: converted})
    assert places(legacy.findings()) == [("stale", SOURCE, 3)]


def test_a_pair_whose_past_is_in_an_encoding_that_nothing_names_is_not_called_in_sync(legacy):
    legacy.write(SOURCE, pair_files()[SOURCE])
    change_source(legacy)
    legacy.commit("docs: edit and convert")
    assert legacy.twinpage("check", "--format", "json").json["pairs"][0]["state"] == "unverified"


def test_the_gate_reads_the_base_under_the_table_that_the_branch_adds(legacy):
    legacy.git("switch", "-qc", "name")
    legacy.commit("docs: name the encoding", {"twinpage.toml": NAMED, TARGET: legacy.read(TARGET) + "\n"})
    done = legacy.twinpage("land", "--check", "--no-changelog", "docs")
    assert done.code == 0 and "changes the encodings" in done.out


def test_a_new_page_is_written_in_the_encoding_that_it_will_be_read_in(repo):
    start(repo, "# 指南\n", None, "translated", '[encodings]\n"docs/en/**" = "windows-1252"')
    assert round_trip(repo, answers={"指南": "Café guide"}).code == 0
    assert (repo.root / EN).read_bytes() == b"# Caf\xe9 guide\n"
    assert repo.findings() == []


def test_symbols_in_a_listing_reach_the_translation_as_they_are(repo):
    listing = "~~~text\n" + "█████░░░░░ 50%\n" * 5 + "~~~\n"
    start(repo, f"# 🚀\n\n{listing}", None, "translated")
    assert repo.twinpage("translate").code == 0
    assert repo.read(EN) == repo.read(ZH)


def test_an_entry_that_the_changelog_cannot_hold_is_refused_and_nothing_is_written(repo):
    files = {"CHANGELOG.md": "## [Unreleased]\n", "twinpage.toml": '[encodings]\n"*.md" = "big5"\n'}
    repo.commit("start", files)
    done = repo.twinpage("changelog", "add", "Added", "A 🚀.")
    assert done.code == 2 and "CHANGELOG.md: the file's encoding, big5, has no 🚀" in done.err
    assert repo.read("CHANGELOG.md") == files["CHANGELOG.md"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'[encodings]\n"docs/**" = "cp936"', "names the encoding 'cp936'"),
        (b'[encodings]\n"docs/**" = "iso-2022-kr"', "names the encoding 'iso-2022-kr'"),
        (b'[encodings]\n"../docs" = "gbk"', "is not a path inside the project"),
        ("# 配置".encode("gbk"), "twinpage.toml is not valid UTF-8\n  help: save it as UTF-8\n"),
    ],
)
def test_a_wrong_table_is_named(repo, text, cause):
    repo.write("twinpage.toml", text + configuration().encode())
    done = repo.twinpage("check")
    assert done.code == 2 and cause in done.err


@pytest.mark.parametrize("cure", ["CHANGELOG.md", "twinpage.toml"])
def test_a_changelog_in_another_encoding_blocks_the_gate_and_the_branch_that_cures_it_lands(repo, cure):
    text = "## [Unreleased]\n\n## [1.0.0] - 2020-01-01\n\n### Added\n\n- 缓存。\n"
    repo.commit("start", pair_files() | {"CHANGELOG.md": text.encode("gbk")})
    feature(repo)
    assert run(repo, "land", "--check", code=1)["changelog"].startswith("blocked: CHANGELOG.md is not valid")
    cures = {"CHANGELOG.md": text, "twinpage.toml": '[encodings]\n"CHANGELOG.md" = "gbk"\n'}
    repo.commit("docs: make the changelog readable", {cure: cures[cure]})
    report = run(repo, "land", code=3)
    assert report["changelog"].startswith("warning: on main, CHANGELOG.md is not valid UTF-8")
    run(repo, "land", "--confirm", report["token"], code=0)
