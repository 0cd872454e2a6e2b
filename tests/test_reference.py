import runpy
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_generated_reference_pages_match_the_code():
    pages = runpy.run_path(str(ROOT / "scripts/reference.py"))["pages"]()
    outdated = [path for path, text in pages.items() if (ROOT / path).read_text(encoding="utf-8") != text]
    assert len(pages) == 3 and outdated == [], "run `make reference`"
