import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in [*ROOT.glob("src/**/*.py"), *ROOT.glob("tools/**/*.py")]:
        for name in re.findall(r"(?m)^ *class _?(\w+)[(:]", file.read_text(encoding="utf-8")):
            homes[name].append(str(file.relative_to(ROOT)))
    assert "Toolbox" in homes and "Block" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
