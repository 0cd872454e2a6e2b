import pytest

from support.fidelity import generated
from twinpage.check.rules.bare_address import separate_addresses
from twinpage.markdown.parse.parser import parse_text

EN = "Open https://example.com/login and sign in."


def test_an_address_that_runs_on_is_an_error_only_where_a_machine_writes():
    answer = "https://example.com/loginを開いてサインインします。"
    [(severity, message)] = generated("bare-address", EN, answer, "en", "ja")
    assert severity == "error"
    assert message.endswith("“https://example.com/login”")
    assert generated("bare-address", EN, answer, "en", "ja", "translated") == []


@pytest.mark.parametrize(
    ("source", "mended"),
    [
        (EN, "https://example.com/login⎵を開きます。"),
        (EN, "打开 https://example.com/login⎵，然后登录。"),
        ("Open www.example.com now.", "www.example.com⎵을 여세요."),
        ("Open https://example.com/docs/.", "https://example.com/docs/⎵を開きます。"),
        ("Open https://example.com/en/docs/ now.", "https://example.com/ja/docs/⎵を開きます。"),
        ("See https://example.com/犬 now.", "https://example.com/犬⎵を参照。"),
        ("See https://en.wikipedia.org/wiki/Dog now.", "https://ja.wikipedia.org/wiki/犬 を参照。"),
        ("See https://example.com/a#setup now.", "请看 https://example.com/a#配置⎵。"),
        (EN, "`https://example.com/login`と<https://example.com/login>を開きます。"),
        (EN, "[https://example.com/loginの画面](https://example.com/login)を開きます。"),
    ],
)
def test_a_space_is_put_just_where_the_address_ends(source, mended):
    assert separate_addresses(mended.replace("⎵", ""), parse_text(source).blocks[0]) == mended.replace(
        "⎵", " "
    )
