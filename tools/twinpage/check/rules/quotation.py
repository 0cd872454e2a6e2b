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

# Each is an opening and a closing mark. Models also mix the straight and the curly ones.
_MARK_PAIRS = (
    *('""', "''", "“”", "‘’", "””", '“"', '"”'),
    *("„“", "„”", "«»", "»«"),
    *("「」", "『』", "＂＂", "〝〟", "〝〞"),
)
# A source in the marks of a title, 《》, may be translated with quotation marks too.
_OPENING_MARKS = ("《", *(pair[0] for pair in _MARK_PAIRS))
_CLOSING_MARKS = ("》", *(pair[-1] for pair in _MARK_PAIRS))
_FULL_STOPS = (".", "。")
_BEFORE_OPENING_MARK = ("", " ", "(", "[", "=", "`")


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report each wrapped block of a generated page. `translate` takes the marks off an answer itself."""
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        if remove_quotation_marks(target.source, source.source) != target.source:
            yield report_fault(case, source, target, "is wrapped in quotation marks, and the {source} is not")


def remove_quotation_marks(text: str, source: str) -> str:
    """Remove the quotation marks around the whole of a translation, unless its source has some too."""
    quoted = text.removesuffix(".").removesuffix("。")  # the full stop may stand outside them
    full_stop = text[len(quoted) :]
    if len(quoted) <= 2 or not _has_added_marks(quoted, source):
        return text
    opening, closing = quoted[0], quoted[-1]
    depth = 3 if quoted.startswith(opening * 3) and quoted.endswith(closing * 3) else 1
    inner = quoted[depth:-depth].strip()
    if _closes_early(inner, opening, closing):
        return text
    return inner if inner.endswith(_FULL_STOPS) else inner + full_stop


def _has_added_marks(text: str, source: str) -> bool:
    """Say whether the text starts and ends with quotation marks or backticks, and its source does not."""
    if text[0] == text[-1] == "`":
        may_be_code = text.count("`") > 2 or "`" in source or text[1:-1] in source
        return not may_be_code
    source = source.strip("*_ ").rstrip(".。!！?？")
    is_source_quoted = source.startswith(_OPENING_MARKS) and source.endswith(_CLOSING_MARKS)
    return text[0] + text[-1] in _MARK_PAIRS and not is_source_quoted


def _closes_early(inner: str, opening: str, closing: str) -> bool:
    """Say whether the first mark has its partner inside, as in `“Save” or “Quit”`."""
    for position, character in enumerate(inner):
        before = inner[position - 1 : position]
        after = inner[position + 1 : position + 2]
        if character in "'’" and _is_apostrophe(before, after):
            continue
        if character == closing:
            # Where one mark serves for both ends, only what stands before it shows that it opens.
            return opening != closing or before not in _BEFORE_OPENING_MARK
        if character == opening:
            return False
    return False


def _is_apostrophe(before: str, after: str) -> bool:
    """Say whether a single quote between these characters is that of "don't" or of "users'"."""
    return before.isascii() and before.isalpha() and (after.isalpha() or before == "s")
