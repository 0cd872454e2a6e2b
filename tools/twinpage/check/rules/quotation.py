"""Finds a block that is wrapped in quotation marks where its source is not.

The rule leaves alone what people write.

## Why it is bad

Readers take it for someone else's words. A model adds the marks when it hands over its answer as a string.

## Example

```markdown
保存文件。
```

```markdown
"Save the file."
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import report_fault
from twinpage.check.rule import Rule, Violation

_PAIRS = (
    '""',
    "''",
    "“”",
    "””",
    '“"',
    '"”',
    "‘’",
    "„“",
    "„”",
    "«»",
    "»«",
    "「」",
    "『』",
    "＂＂",
    "〝〟",
    "〝〞",
)
_OPENING = tuple(pair[0] for pair in _PAIRS)
_CLOSING = tuple(pair[1] for pair in _PAIRS)


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        if remove_quotation_marks(target.source, source.source) != target.source:
            yield report_fault(case, source, target, "is wrapped in quotation marks, and the {source} is not")


def remove_quotation_marks(text: str, source: str) -> str:
    """The text without the quotation marks around the whole of it, unless the source has some too."""
    quoted = text.removesuffix(".").removesuffix("。")  # the full stop may stand outside them
    if len(quoted) < 3 or not _is_wrapped(quoted, source):
        return text
    depth = 3 if quoted.startswith(quoted[0] * 3) and quoted.endswith(quoted[-1] * 3) else 1
    inner = quoted[depth:-depth].strip()
    if _closes_early(inner, quoted[0], quoted[-1]):
        return text
    return inner if inner.endswith((".", "。")) else inner + text[len(quoted) :]


def _is_wrapped(text: str, source: str) -> bool:
    if text[0] == text[-1] == "`":  # unless it is a fence, or code
        return text.count("`") == 2 and "`" not in source and text[1:-1] not in source
    source = source.strip("*_ ").rstrip(".。!！?？")
    is_quoted = source.startswith((*_OPENING, "《")) and source.endswith((*_CLOSING, "》"))
    return text[0] + text[-1] in _PAIRS and not is_quoted


def _closes_early(inner: str, opening: str, closing: str) -> bool:
    """Whether the first mark has its partner inside, as in `“Save” or “Quit”`."""
    for position, char in enumerate(inner):
        before, after = inner[position - 1 : position], inner[position + 1 : position + 2]
        if char in "'’" and before.isalpha() and before.isascii() and (after.isalpha() or before == "s"):
            continue  # an apostrophe
        if char == closing:
            # Where one mark serves for both ends, only one after a space surely opens.
            return opening != closing or before not in ("", " ", "(", "[", "=", "`")
        if char == opening:
            return False
    return False
