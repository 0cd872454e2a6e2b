"""English."""

from twinpage.language.model import Language

ENGLISH = Language(
    code="en",
    name="English",
    tags=("en", "en-us", "en-gb"),
    labels=("english", "english version", "英文", "英文版"),
    names={"zh-CN": "Chinese", "en": "English"},
    banner="Generated from the {language} source {link}. Do not edit by hand.",
    generated_banner=(
        r"(?i)^\W*(?:this \w+ (?:is|was) )?(?:auto(?:matically)?[- ]?|machine[- ])?(?:generated|translated)"
        r" from (?:the \w+ (?:source|original)|.{0,200}do not edit)"
    ),
    source_banner=r"(?i)^\W*this (?:file|page|document|note) is the .{0,40}source of truth",
    latin=True,
    size=len,
)
