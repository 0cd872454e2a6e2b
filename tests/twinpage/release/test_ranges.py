"""Moving a requirement to a new version."""

import pytest

from twinpage.changelog.versions import Version
from twinpage.release.workspaces.ranges import CARGO, NPM, PYTHON, YARN, admits, move_range


@pytest.mark.parametrize(
    ("notation", "text", "old", "new", "expected"),
    [
        (CARGO, "0.4.0", "0.4.0", "0.5.0", "0.5.0"),
        (CARGO, "0.4", "0.4.2", "0.5.0", "0.5"),
        (CARGO, "0.4", "0.4.0", "0.4.1", "0.4"),
        (CARGO, "1", "1.2.0", "1.3.0", "1"),
        (CARGO, "1.0.0", "1.2.0", "1.3.0", "1.0.0"),
        (CARGO, "1.0.0", "1.2.0", "2.0.0", "2.0.0"),
        (CARGO, "0.0.1", "0.0.1", "0.0.2", "0.0.2"),
        (CARGO, "= 1.2.0", "1.2.0", "1.2.1", "= 1.2.1"),
        (CARGO, "~1.2.0", "1.2.3", "1.3.0", "~1.3.0"),
        (CARGO, "1.2.*", "1.2.3", "1.3.0", "1.3.*"),
        (CARGO, ">=0.4, <0.5", "0.4.0", "0.5.0", ">=0.5, <0.6"),
        (CARGO, ">=0.1, <2.0", "1.4.0", "2.0.0", ">=0.1, <3.0"),
        (CARGO, ">0.1, <=0.4.0", "0.4.0", "0.5.0", ">0.1, <=0.5.0"),
        (CARGO, "*", "1.2.0", "2.0.0", "*"),
        (CARGO, "*", "1.2.0", "1.3.0rc1", ">=1.3.0-rc.1"),
        (CARGO, "1", "1.2.0", "1.3.0rc1", "1.3.0-rc.1"),
        (CARGO, "1.2.*", "1.2.0", "1.3.0rc1", "~1.3.0-rc.1"),
        (CARGO, ">1.0, <2", "1.2.0", "2.0.0rc1", ">=2.0.0-rc.1, <3"),
        (CARGO, "=1.3.0-rc.1", "1.3.0rc1", "1.3.0", "=1.3.0"),
        (CARGO, "<2", "1.2.0", "1.3.0rc1", None),
        (NPM, "1.2.0", "1.2.0", "1.2.1", "1.2.1"),
        (NPM, "1.x", "1.2.0", "2.0.0", "2.x"),
        (NPM, "1.0.0 - 1.2.0", "1.2.0", "1.3.0", "1.0.0 - 1.3.0"),
        (NPM, ">=1.0.0-0 <2.0.0-0", "1.2.0", "2.0.0", ">=1.0.0-0 <3.0.0-0"),
        (NPM, "^1.0.0 || ^2.0.0", "2.0.0", "2.1.0", "^1.0.0 || ^2.0.0"),
        (NPM, "^1.0.0 || ^2.0.0", "2.1.0", "3.0.0", "^1.0.0 || ^2.0.0 || ^3.0.0"),
        (NPM, "*", "1.2.0", "1.3.0rc1", "*"),
        (YARN, "*", "1.2.0", "1.3.0rc1", ">=1.3.0-rc.1"),
        (PYTHON, "==1.2", "1.2.0", "1.2.1", "==1.2.1"),
        (PYTHON, "==1.2.*", "1.2.0", "1.3.0rc1", "==1.3.*"),
        (PYTHON, "~=1.2", "1.2.5", "2.0.0", "~=2.0"),
        (PYTHON, "~=1.2.0", "1.2.0", "1.3.0rc1", "~=1.3.0rc1"),
        (PYTHON, "(>=1.0,!=1.1.0) ", "1.2.0", "1.3.0rc1", "(>=1.0,!=1.1.0) "),
        (PYTHON, ">=1.2.0,<1.3", "1.2.0", "1.3.0rc1", ">=1.3.0rc1,<1.4"),
        (PYTHON, "!=1.3.*", "1.2.0", "1.3.0", None),
    ],
)
def test_a_requirement_moves_in_its_own_style(notation, text, old, new, expected):
    assert move_range(text, Version.parse(old), Version.parse(new), notation) == expected


@pytest.mark.parametrize("text", ["latest", "file:../1.2.0", "npm:other@1.2.0", "^", "catalog:", "^0.9"])
def test_an_address_a_tag_or_another_range_does_not_admit_a_version(text):
    assert not admits(text, Version(1, 2, 0), NPM)
