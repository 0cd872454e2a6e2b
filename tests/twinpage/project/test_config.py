import pytest

from support.pages import SOURCE, TARGET, change_source, pair_files, start
from twinpage.language import language_for
from twinpage.project.config.translate import TranslateSettings

PAIRS = '[[pairs]]\nsource = "docs/*/zh-CN/**/*.md"\ntarget = "docs/*/en/**/*.md"\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('bsae = "main"', ["`bsae`", "did you mean `base`?"]),
        ("base = 3", ["`base` must be a string"]),
        ("base = ", ["not valid TOML", "help"]),
        (PAIRS + 'source_language = "en"', ["`pairs[1].source_language`", "`source-language`?"]),
        (PAIRS + 'mode = "generate"', ["`pairs[1].mode`", "`generated`?"]),
        (PAIRS + 'exclude = "x"', ["`pairs[1].exclude` must be a list"]),
        (PAIRS + 'target-language = "zh"', ["one language on both sides"]),
        (PAIRS + 'target-language = "French"', ["'French'", "BCP 47"]),
        (PAIRS + 'forge = "github"', ["`pairs[1].forge`", "move its line up"]),
        ('[rules]\nbase = "main"', ["`rules.base`", "move its line up"]),
        ('[gate]\nchangelog = "NEWS.md"', ["`gate.changelog`", "move its line up"]),
        (PAIRS + 'target-languages = ["en", "ja"]', ["one target", "{lang}"]),
        (PAIRS + "target-languages = []", ["is empty"]),
        (PAIRS + 'target-languages = ["en"]\ntarget-language = "en"', ["both"]),
        (PAIRS.replace("/en/", "/{lang}/"), ["no language to fill in", "target-languages"]),
        ('[pairs]\nsource = "a.md"', ["[[pairs]]"]),
        ('[[pairs]]\nsource = "a.md"', ["`pairs[1].target` is missing"]),
        ('[[pairs]]\nsource = "zh/*.md"\ntarget = "en/**/*.md"', ["wildcards"]),
        ('[[pairs]]\nsource = "docs/*/zh-CN/*.md"\ntarget = "../*/*.md"', ["inside the project"]),
        (PAIRS.replace("zh-CN", "zh-NC"), ["docs/*/zh-NC/**/*.md matches no file"]),
        ('[rules]\nlenght = "off"', ["`rules.lenght`", "`length`?"]),
        ('[rules]\nlength = "warn"', ["`rules.length`", "`warning`?"]),
        ('[translate]\nengine = "opnai"', ["`openai`?"]),
        ('[translate.instructions]\nJapanese = "x"', ["`translate.instructions.Japanese`", "BCP 47"]),
        ('[translate.instructions]\nja = ["x"]', ["`translate.instructions.ja` must be a string"]),
        ('[translate.avoid]\nmodel = "m"', ["`translate.avoid.model`", "move its line up"]),
        ('[translate]\ninstructions = "Be brief."', ["`translate.instructions` must be a table"]),
        pytest.param(f'[translate.instructions]\nja = "{"x" * 20_001}"', ["20,001", "shorten"], id="long"),
        ('[translate.avoid]\nzh = "您"', ["`translate.avoid.zh` must be a list"]),
        ('[translate.avoid]\nzh = [" "]', ["`translate.avoid.zh` holds an empty word"]),
        ('[translate.avoid]\nzh = ["您"]\nzh_CN = ["咱"]', ["Chinese twice", "`zh` and `zh_CN`"]),
        ('changelog = "/etc/passwd"', ["`changelog`", "inside the project"]),
    ],
)
def test_a_bad_setting_names_the_file_the_key_and_the_fix(repo, text, expected):
    repo.commit("docs: add", pair_files() | {"twinpage.toml": text})
    before = repo.files()
    for command in ("check", "init"):
        run = repo.twinpage(command)
        assert (run.code, run.out) == (2, "")
        assert all(part in run.err for part in ["twinpage.toml", *expected]), run.err
    assert repo.files() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_configuration_is_read_as_people_save_it(repo, encoding):
    text = PAIRS.replace('"docs/*/en', '"./docs/*/en') + '[glossary]\n"回退" = "fallback"\n'
    repo.commit("docs: add", pair_files() | {"twinpage.toml": text.replace("\n", "\r\n").encode(encoding)})
    project = repo.project()
    assert (project.config.glossary, project.pairs[0].target) == ({"回退": "fallback"}, TARGET)


def test_init_adds_the_pairs_to_a_pyproject_table_and_keeps_the_rest(repo):
    own = '[project]\r\nname = "x"\r\n\r\n[tool.twinpage]\r\nbase = "trunk"\r\n'
    repo.commit("docs: add", pair_files() | {"pyproject.toml": own})
    repo.twinpage("init")
    config = repo.project().config
    assert (config.file, config.base, config.pairs[0].mode) == ("pyproject.toml", "trunk", "generated")
    assert repo.read("pyproject.toml").startswith(own)


def test_a_broken_pyproject_that_is_not_ours_is_no_concern(repo):
    repo.commit("docs: add", pair_files() | {"pyproject.toml": "[broken"})
    assert repo.twinpage("check").code == 0


@pytest.mark.parametrize("pattern", ["docs/*/zh-CN/drafts/**", "docs/research/en/drafts", "**/draft?.md"])
def test_exclude_may_match_either_side(repo, pattern):
    files = {
        "twinpage.toml": f'{PAIRS}exclude = ["{pattern}"]',
        "docs/research/zh-CN/drafts/draft1.md": "草稿",
    }
    repo.commit("docs: add", pair_files() | files)
    assert [pair.source for pair in repo.project().pairs] == [SOURCE]


def test_english_may_be_the_source(repo):
    layout = f'[[pairs]]\nsource = "{TARGET}"\ntarget = "{SOURCE}"\n'
    layout += 'source-language = "en"\ntarget-language = "zh-CN"'
    repo.commit("docs: add", pair_files(generated=False) | {"twinpage.toml": layout})
    repo.replace(TARGET, "on disk", "in memory")
    [finding] = repo.findings()
    assert finding["path"] == TARGET and "the Chinese has not followed" in finding["message"]


@pytest.mark.parametrize(("setting", "severities"), [("warning", ["warning"]), ("off", [])])
def test_a_rule_can_be_softened_or_turned_off(repo, setting, severities):
    change_source(start(repo))
    repo.write("twinpage.toml", repo.read("twinpage.toml") + f'[rules]\nstale = "{setting}"\n')
    assert [finding["severity"] for finding in repo.findings()] == severities


def test_a_rule_that_shares_its_name_with_a_table_can_be_set(repo):
    repo.write("twinpage.toml", '[rules]\nglossary = "off"\n')
    assert repo.project().config.rules == {"glossary": "off"}


@pytest.mark.parametrize(
    ("tag", "told"),
    [("zh-CN", "zh"), ("zh-TW", ""), ("ja", "ja_JP"), ("pt-BR", "pt"), ("pt-PT", "pt-pt"), ("en", "")],
)
def test_a_language_gets_the_instructions_under_any_spelling_of_its_tag(tag, told):
    settings = TranslateSettings(instructions={key: key for key in ("zh", "ja_JP", "pt", "pt-pt")})
    assert settings.instructions_for(language_for(tag)) == told
