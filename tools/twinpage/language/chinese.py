"""Simplified Chinese."""

from twinpage.language.model import Language


def _size(text: str) -> float:
    # A Han character takes three bytes of UTF-8, and counting bytes is ten times faster than a regex.
    wide = (len(text.encode(errors="replace")) - len(text)) / 2
    return 3.3 * wide + (len(text) - wide)


CHINESE = Language(
    code="zh-CN",
    name="Chinese",
    tags=("zh-cn", "zh", "zh-hans", "zh-hans-cn", "cn"),
    labels=("中文", "简体中文", "简体", "中文版", "中文文档", "繁體中文", "chinese", "simplified chinese"),
    names={"zh-CN": "中文", "en": "英文"},
    banner="本文由{language}源文件 {link} 生成，请勿手动编辑。",
    generated_banner=r"(?:由|从|根据).{0,200}(?:生成|翻译).{0,80}(?:请勿|不要|勿)(?:手动|手工|直接)?(?:编辑|修改)",
    source_banner=r"^本(?:文件|文档|文|页)(?:为|是).{0,12}(?:源文件|原文)",
    latin=False,
    size=_size,
)
