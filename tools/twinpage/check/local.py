"""Evidence that a block, a link or a setting is meant for the readers of one language only."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex


class _LocalSigns(NamedTuple):
    """What shows that a text is written for the readers of one language."""

    domains: str = ""
    """Its top-level domains, and services that few use elsewhere, with spaces between them."""
    phrases: tuple[str, ...] = ()
    """Patterns for what introduces a translator's note, or advice for its readers."""


_SIGNS = {
    "zh": _LocalSigns(
        domains="""
            cn tw hk qq.com weibo.com zhihu.com bilibili.com gitee.com dingtalk.com baidu.com npmmirror.com
            jianshu.com yuque.com csdn.net aliyun.com aliyuncs.com tencent.com huaweicloud.com hf-mirror.com
            ghproxy.com douban.com 163.com oschina.net oschina.org taobao.net taobao.org
        """,
        phrases=(
            "[译譯]者?[注註]",  # translator's note
            "(?<![跨各])[国國][内內]",  # within the country
            "中[国國](?:大[陆陸]|用[户戶])",  # mainland China, users in China
            "(?:微信|QQ|钉钉|飞书|交流) ?群",  # a chat group
            "公众号",  # a WeChat account
            "中文(?:社区|论坛|用户)",  # the Chinese community, forum or users
        ),
    ),
    "ja": _LocalSigns(
        "jp qiita.com connpass.com hatenablog.com zenn.dev", ("訳者?[注註]", "日本語(?:版|訳|コミュニティ)")
    ),
    "ko": _LocalSigns(
        "kr naver.com kakao.com tistory.com velog.io",
        ("역주", "역자 ?주", "옮긴이", "한국어 (?:커뮤니티|번역)"),
    ),
    "ru": _LocalSigns("ru vk.com habr.com", (r"[Пп]рим(?:\.|ечание) пер", "русскоязычн")),
    "es": _LocalSigns("es mx ar cl", ("Nota del? (?:la )?traduc", r"N\. del T\.")),
    "pt": _LocalSigns("br pt", ("Nota d[aoe] tradu",)),
    "fr": _LocalSigns("fr", ("Note d[ue] (?:la )?traduc", "N[dD]T")),
    "de": _LocalSigns("de at", (r"Anm(?:\.|erkung) d(?:\.|e[rs]) Ü",)),
    "fa": _LocalSigns("ir", ("مترجم:",)),
}
_LONGEST_REMARK = 4  # blocks
_OWN_SETTING = lazy_regex(
    r"""
    author | contributor | reviewer | translat                         # who wrote it
    | spell | tags | keywords | categories                             # in which words
    | alias | canonical | permalink | redirect | slug | url$           # where it is served
    | lang | locale | i18n | l10n | ^(?:uid|dir)$                      # as which language
    | date$ | time$ | created | lastmod | modified | publish | update | draft        # when
    | commit | revision | original | outdated | drift | (?<![a-z])(?:hash|sha)$      # translated from what
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_local_address(url: str, language: Language) -> bool:
    """Say whether the address is on a site for this language's part of the world."""
    dotted_host = "." + host_of(url)
    return any(dotted_host.endswith("." + domain) for domain in _signs_of(language).domains.split())


def is_local(blocks: Sequence[Block], language: Language) -> bool:
    """Say whether the blocks speak to this language's readers, or only link to their sites."""
    # A remark may stand in a box, and bring in a command, so one of its first two blocks is enough.
    if len(blocks) <= _LONGEST_REMARK and any(_shows_local_sign(block, language) for block in blocks[:2]):
        return True
    return all(_shows_local_sign(block, language) for block in blocks)


def is_own_setting(key: str) -> bool:
    """Say whether a front-matter key holds what each language's page has for itself, such as its date."""
    return bool(_OWN_SETTING.search(key))


def may_adapt(case: Case) -> bool:
    """Say whether people write the target, and may fit it to its readers. A generated page may not differ."""
    return not case.is_by_machine


def host_of(url: str) -> str:
    """Return the host of an address in lower case, or "" if it has none."""
    return re.split("[/:?#]", url.partition("//")[2])[0].lower()


def _signs_of(language: Language) -> _LocalSigns:
    return _SIGNS.get(language.tag.language, _LocalSigns())


def _shows_local_sign(block: Block, language: Language) -> bool:
    code = block.text if block.kind is Kind.CODE else " ".join(block.code)
    urls = [link.url for link in block.links if not link.image]
    urls += re.findall(r"https?://[\w.-]+", code)
    if urls and all(is_local_address(url, language) for url in urls):
        return True
    return any(re.search(phrase, block.text) for phrase in _signs_of(language).phrases)
