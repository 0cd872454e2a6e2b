"""Tell from a file's path whether it reaches users, or belongs to the tests, CI, tooling or docs."""

import re
from functools import lru_cache
from typing import Literal

from twinpage.runtime.regex import lazy_regex

Area = Literal["tests", "CI", "tooling", "docs", "product"]

# The first match wins. What matches none is taken to reach users.
_AREAS: dict[Area, str] = {
    "tests": r"""
        (^|/)(tests?|__tests__|__snapshots__|__mocks__|testdata|e2e|benchmarks?|benches)/ | ^(spec|fixtures)/
        | (^|/)(test_[^/]*|conftest)\.py$ | [._](tests?|spec)\.(?!md$)\w+$
    """,
    "CI": r"""
        ^\.(github|gitea|forgejo|gitlab|circleci|buildkite|ci)/ | ^ci/
        | ^(\.gitlab-ci|\.travis|azure-pipelines|\.?appveyor|\.?codecov)\.ya?ml$ | ^jenkinsfile$
    """,
    "tooling": r"""
        (^|/)\. | (^|/)(agents|claude|gemini|contributing|releasing|code_of_conduct)\.md$
        | \.lock$ | (^|/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|codeowners)$
        | ^(makefile|justfile|noxfile\.py|(tox|mypy|pytest)\.ini|(ruff|twinpage)\.toml|renovate\.json5?)$
        | ^(mkdocs\.ya?ml|constraints\.txt|requirements[-_](dev|test|docs)s?\.txt)$
        | (^|/)(eslint|prettier|jest|vitest|playwright)\.config\.\w+$
    """,
    "docs": r"""
        ^(docs?|documentation|examples?)/ | \.(md|mdx|markdown|rst|adoc)$
        | ^(readme|licen[cs]e|notice|authors|changelog|changes|history|news)(\.txt)?$ | ^changelog\.d/
    """,
}
_PATTERNS = {area: lazy_regex(pattern, re.VERBOSE) for area, pattern in _AREAS.items()}


@lru_cache(maxsize=4096)
def area_of(path: str) -> Area:
    """Return the area that a path belongs to."""
    for area, pattern in _PATTERNS.items():
        if pattern.search(path.lower()):
            return area
    return "product"
