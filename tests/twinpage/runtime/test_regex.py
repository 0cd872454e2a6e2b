import importlib
import pkgutil
import re

import pytest

import twinpage
from twinpage.runtime.regex import lazy_regex


def test_a_pattern_is_compiled_only_when_it_is_used():
    broken = lazy_regex("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")


def test_a_pattern_keeps_its_flags():
    assert lazy_regex("a+", re.IGNORECASE).sub("-", "bAab") == "b-b"


def test_every_pattern_in_the_package_compiles():
    names = [each.name for each in pkgutil.walk_packages(twinpage.__path__, "twinpage.")]
    modules = [importlib.import_module(name) for name in names if name != "twinpage.meaning.model"]
    lazy = type(lazy_regex(""))
    patterns = [value for module in modules for value in vars(module).values() if type(value) is lazy]
    assert len(patterns) > 200
    assert all(pattern.groups >= 0 for pattern in patterns)
