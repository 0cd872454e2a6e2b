"""Fluent mistakes to seed into English or Chinese prose, for benchmarks/meaning.py."""

import re
from collections.abc import Iterator

_AUXILIARY = "is|are|was|were|will|should|must|would|could"
NEGATIONS = {
    "en": (
        (rf"\b({_AUXILIARY}|can|may)(?: not|n['’]t)\b(?! only)", r"\1"),  # is not -> is
        (r"\b(?:cannot|can['’]t)\b", "can"),
        (r"\bwon['’]t\b", "will"),  # won't -> will
        (r"\b(do|does|did)(?: not|n['’]t)\b", r"\1"),  # does not -> does
        (r"\bwithout\b(?! \w+ing)", "with"),
        (rf"\b({_AUXILIARY}) (?!not\b|no\b|also\b|you\b|still\b)(?=\w)", r"\1 not "),  # is -> is not
        (r"\bcan (?!not\b|also\b|you\b|still\b)(?=\w)", "cannot "),
    ),
    "zh": (
        ("(?<![是会能要得])不(?=会|能|需要|支持|是|应|可以|包含|允许|建议|推荐|存在)", ""),  # 不会 -> 会
        ("无法", "可以"),
        ("无需", "需要"),
        ("(?<!有)没有", "有"),
        ("(?<![不也还都])可以", "不能"),
        ("(?<![不机社将学体也还都就只])会(?!话|议|不)", "不会"),
        ("(?<![不的所据按也还都只])(需要|支持|应该|允许)(?!的)", r"不\1"),
        ("(?<![不但于或还总也而只的都像别其])是(?!否|不|的|因)", "不是"),
    ),
}
"""Patterns with their replacements. Each adds or drops one negation, where the result is still fluent."""

ANTONYMS = {
    "en": "enable/disable enabled/disabled enables/disables before/after first/last add/remove added/removed "
    "adds/removes increase/decrease faster/slower more/less same/different required/optional always/never "
    "input/output include/exclude includes/excludes maximum/minimum larger/smaller higher/lower old/new "
    "internal/external automatically/manually simple/complex easy/hard start/stop above/below show/hide "
    "allow/forbid allows/forbids correct/wrong success/failure open/close create/delete public/private",
    "zh": "启用/禁用 开启/关闭 之前/之后 第一个/最后一个 添加/删除 增加/减少 更快/更慢 更多/更少 "
    "相同/不同 必需/可选 总是/从不 输入/输出 包含/排除 最大/最小 更大/更小 更高/更低 "
    "新的/旧的 内部/外部 自动/手动 简单/复杂 容易/困难 开始/停止 上面/下面 "
    "显示/隐藏 允许/禁止 正确/错误 成功/失败 创建/销毁 公开/私有",
}


def flip_negation(text: str, language: str) -> list[str]:
    """Return the text in every form that has one negation more or less."""
    variants = []
    for pattern, replacement in NEGATIONS[language]:
        variants += _replace_each(text, pattern, replacement)
    return variants


def swap_antonym(text: str, language: str) -> list[str]:
    """Return the text in every form that has one word replaced by its opposite."""
    boundary = r"\b" if language == "en" else ""
    pairs = [pair.split("/") for pair in ANTONYMS[language].split()]
    pairs += [[second, first] for first, second in pairs]
    variants = []
    for word, opposite in pairs:
        variants += _replace_each(text, boundary + word + boundary, opposite)
    return variants


def _replace_each(text: str, pattern: str, replacement: str) -> Iterator[str]:
    """Yield the text once for each match outside code, with only that match replaced."""
    for match in re.finditer(pattern, text):
        is_in_code = text.count("`", 0, match.start()) % 2 == 1
        if not is_in_code:
            yield text[: match.start()] + match.expand(replacement) + text[match.end() :]
