"""Everything that the site itself says, in each language."""

from dataclasses import dataclass

from twinpage.language import CHINESE, ENGLISH, Language


@dataclass(frozen=True, slots=True)
class Words:
    """Plain text. `{language}` stands for the other language's name, and `{count}` for a number."""

    locale: str
    """The theme's name for the language, and its folder in the site."""
    name: str
    switch: str
    home: str
    status: str
    stale_title: str
    stale: str
    places: tuple[str, str]
    """One place, and any other number of them."""
    untranslated_title: str
    untranslated: str
    read_original: str
    changed: str
    added: str
    removed: str
    compare: str
    compare_failed: str
    original: str
    translation: str
    no_counterpart: str
    summary: str
    no_pairs: str
    page: str
    state: str
    in_sync: str
    not_found: str
    not_found_help: str
    full_stop: str
    dark: str
    light: str
    permalink: str
    states: dict[str, str]
    alerts: dict[str, str]
    sections: dict[str, str]
    """Titles for folders and navigation entries, by their name in lower case, with `-` between words."""


WORDS: dict[Language, Words] = {
    CHINESE: Words(
        locale="zh",
        name="中文",
        switch="阅读中文版",
        home="首页",
        status="翻译状态",
        stale_title="本页译文可能已过时",
        stale="翻译之后，{language}原文有{places}改动，已在下文标出。",
        places=("一处", " {count} 处"),
        untranslated_title="本页暂无中文版",
        untranslated="以下是{language}原文。",
        read_original="阅读最新原文",
        changed="原文已修改",
        added="原文此处有新增内容",
        removed="原文已删除此段",
        compare="对照阅读",
        compare_failed="未能加载另一种语言的页面，请稍后再试。",
        original="原文",
        translation="译文",
        no_counterpart="没有对应的内容",
        summary="共 {pairs} 组页面，其中 {synced} 组已同步。进度条按段落、列表项、表格行等逐块统计。",
        no_pairs="还没有成对的中英文页面。",
        page="页面",
        state="状态",
        in_sync="同步进度",
        not_found="找不到这个页面",
        not_found_help="它可能已被移动或删除。试试搜索，或者回到",
        full_stop="。",
        dark="切换到深色模式",
        light="切换到浅色模式",
        permalink="本节链接",
        states={
            "synced": "已同步",
            "stale": "已过时",
            "edited": "译文被手改",
            "unrecorded": "待确认",
            "missing": "未翻译",
            "orphan": "缺少原文",
            "unverified": "未核实",
            "unreadable": "无法读取",
        },
        alerts={"Note": "说明", "Tip": "提示", "Important": "重要", "Warning": "警告", "Caution": "当心"},
        sections={
            "home": "首页",
            "getting-started": "入门",
            "get-started": "入门",
            "guide": "指南",
            "guides": "指南",
            "user-guide": "用户指南",
            "tutorial": "教程",
            "tutorials": "教程",
            "how-to": "操作指南",
            "advanced": "进阶",
            "examples": "示例",
            "reference": "参考",
            "api": "API",
            "design": "设计",
            "architecture": "架构",
            "deployment": "部署",
            "research": "调研笔记",
            "research-notes": "调研笔记",
            "dev-notes": "开发笔记",
            "notes": "笔记",
            "plans": "计划",
            "specs": "规格说明",
            "blog": "博客",
            "faq": "常见问题",
            "contributing": "参与贡献",
            "about": "关于",
            "changelog": "更新日志",
            "changelogs": "更新日志",
        },
    ),
    ENGLISH: Words(
        locale="en",
        name="English",
        switch="Read in English",
        home="Home",
        status="Translation status",
        stale_title="This translation may be out of date",
        stale="The {language} original has since changed in {places}, marked below. ",
        places=("one place", "{count} places"),
        untranslated_title="This page is not in English yet",
        untranslated="Below is the {language} original.",
        read_original="Read the current original",
        changed="Changed in the original",
        added="The original has more here",
        removed="Removed from the original",
        compare="Side by side",
        compare_failed="The other language did not load. Try again in a moment.",
        original="Original",
        translation="Translation",
        no_counterpart="No counterpart",
        summary="Pairs in sync: {synced} of {pairs}. The bars count blocks, such as paragraphs.",
        no_pairs="There are no Chinese and English pairs yet.",
        page="Page",
        state="State",
        in_sync="Blocks in sync",
        not_found="Page not found",
        not_found_help="It may have been moved or removed. Try the search, or go to ",
        full_stop=".",
        dark="Switch to dark mode",
        light="Switch to light mode",
        permalink="Link to this section",
        states={
            "synced": "In sync",
            "stale": "Out of date",
            "edited": "Edited by hand",
            "unrecorded": "To be confirmed",
            "missing": "Not translated",
            "orphan": "No original",
            "unverified": "Not verified",
            "unreadable": "Unreadable",
        },
        alerts={kind: kind for kind in ("Note", "Tip", "Important", "Warning", "Caution")},
        sections={
            "api": "API",
            "faq": "FAQ",
            "how-to": "How-to",
            "research": "Research notes",
            "changelogs": "Changelog",
        },
    ),
}


def other(language: Language) -> Language:
    return next(each for each in WORDS if each is not language)
