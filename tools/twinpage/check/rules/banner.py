"""Finds a generated target that does not say that it is generated.

## Why it is bad

Someone will correct the page by hand, and the next translation will overwrite their work.

## Example

A generated page lacks the opening remark that `twinpage translate` writes.
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.rule import Rule, Violation
from twinpage.messages.findings import command


@Rule("warning", waivable=True)
def check(case: Case) -> Iterator[Violation]:
    """Report a generated page that has no banner."""
    if case.pair.mode.owns_target and not case.target.generated:
        yield Violation(
            f"this page is generated from the {case.pair.source_language.name}, but does not say so",
            at=case.in_target(1),
            related=case.in_source(1),
            # A waiver needs a block to hold on to.
            blocks=(*case.source.blocks[:1], *case.target.blocks[:1]),
            subject="banner",
            help=f"run `{command('translate', case.pair.name)}` to add the banner, "
            'or set mode = "translated" if people write this page',
        )
