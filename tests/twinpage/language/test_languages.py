import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import twinpage
from twinpage.language import CHINESE, ENGLISH, language_of
from twinpage.language.numbers import implied, numerals


@pytest.mark.parametrize(("tag", "language"), [("zh_CN", CHINESE), ("en-US", ENGLISH), ("docs", None)])
def test_a_tag_names_its_language_in_any_spelling(tag, language):
    assert language_of(tag) is language


@pytest.mark.parametrize(
    ("language", "words", "value"),
    [
        (CHINESE, "十二", "12"),
        (CHINESE, "二〇二四", "2024"),
        (CHINESE, "一万五", "15000"),
        (CHINESE, "一亿两千万", "120000000"),
        (CHINESE, "三点一四", "3.14"),
        (ENGLISH, "two hundred and five thousand", "205000"),
        (ENGLISH, "the twenty-first", "21"),
        (ENGLISH, "tenfold", "10"),
    ],
)
def test_numbers_in_words_are_read(language, words, value):
    assert value in implied(words, language)


@pytest.mark.parametrize("text", ["9" * 5000, "亿" * 5000, "trillion " * 5000, "hundred " * 5000, "1e99 K"])
def test_absurd_numbers_do_no_harm(text):
    for language in (CHINESE, ENGLISH):
        assert all(isinstance(value, str) for value in implied(text, language))
        assert len(numerals(text, language)) <= 1


def test_a_third_language_is_one_new_file(tmp_path):
    shutil.copytree(Path(twinpage.__file__).parent, tmp_path / "twinpage")
    (tmp_path / "twinpage/language/dutch.py").write_text(
        "from dataclasses import replace\n"
        "from twinpage.language.english import ENGLISH\n"
        "DUTCH = replace(ENGLISH, code='nl', name='Dutch', tags=('nl',))\n"
    )
    script = "from twinpage.language import *; print(language_of('NL').name, len(LANGUAGES))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "Dutch 3\n"
