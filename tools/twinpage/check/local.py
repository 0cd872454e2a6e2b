"""Evidence that a block, a link or a setting is meant for the readers of one language only."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex


class _LocalServices(NamedTuple):
    hosts: str
    """Its top-level domains, and services that few use elsewhere."""
    words: str = ""
    """What introduces a translator's note, or advice for its readers."""


_REGIONS = {
    "zh": _LocalServices(
        "cn|tw|hk|(?:qq|weibo|zhihu|bilibili|gitee|dingtalk|baidu|npmmirror|jianshu|yuque)\\.com|csdn\\.net"
        "|(?:aliyun|aliyuncs|tencent|huaweicloud|hf-mirror|ghproxy|douban|163)\\.com|(?:oschina|taobao)\\.(?:net|org)",
        "[译譯]者?[注註]|(?<![跨各])[国國][内內]|中[国國](?:大[陆陸]|用[户戶])"
        "|(?:微信|QQ|钉钉|飞书|交流) ?群|公众号|中文(?:社区|论坛|用户)",
    ),
    "ja": _LocalServices(
        "jp|(?:qiita|connpass|hatenablog)\\.com|zenn\\.dev", "訳者?[注註]|日本語(?:版|訳|コミュニティ)"
    ),
    "ko": _LocalServices(
        "kr|(?:naver|kakao|tistory)\\.com|velog\\.io", "역주|역자 ?주|옮긴이|한국어 (?:커뮤니티|번역)"
    ),
    "ru": _LocalServices("ru|(?:vk|habr)\\.com", r"[Пп]рим(?:\.|ечание) пер|русскоязычн"),
    "es": _LocalServices("es|mx|ar|cl", r"Nota del? (?:la )?traduc|N\. del T\."),
    "pt": _LocalServices("br|pt", "Nota d[aoe] tradu"),
    "fr": _LocalServices("fr", "Note d[ue] (?:la )?traduc|N[dD]T"),
    "de": _LocalServices("de|at", r"Anm(?:\.|erkung) d(?:\.|e[rs]) Ü"),
    "fa": _LocalServices("ir", "مترجم:"),
}
_LONGEST_REMARK = 4  # blocks
_OWN_SETTING = lazy_regex(
    r"(?i)author|contributor|reviewer|translat|spell|tags|keywords|categories"  # who wrote it, in which words
    r"|alias|canonical|permalink|redirect|slug|url$|lang|locale|i18n|l10n|^(?:uid|dir)$"  # where it is served
    r"|date$|time$|created|lastmod|modified|publish|update|draft"  # when
    r"|commit|revision|original|outdated|drift|(?<![a-z])(?:hash|sha)$"  # what it was translated from
)


def is_local_address(url: str, language: Language) -> bool:
    """Whether the address is on a site for this language's part of the world."""
    region, host = _REGIONS.get(language.tag.language), host_of(url)
    return bool(region and re.search(rf"(?:^|\.)(?:{region.hosts})$", host))


def is_local(blocks: Sequence[Block], language: Language) -> bool:
    """Whether the blocks speak to this language's readers, or only link to their sites."""
    words = _REGIONS.get(language.tag.language, _LocalServices("")).words

    def speaks(block: Block) -> bool:
        urls = [link.url for link in block.links if not link.image]
        urls += re.findall(
            r"https?://[\w.-]+", block.text if block.kind is Kind.CODE else " ".join(block.code)
        )
        linked = bool(urls) and all(is_local_address(url, language) for url in urls)
        return linked or bool(words and re.search(words, block.text))

    # A remark may stand in a box, and bring in a command.
    is_one_remark = len(blocks) <= _LONGEST_REMARK and any(map(speaks, blocks[:2]))
    return is_one_remark or all(map(speaks, blocks))


def is_own_setting(key: str) -> bool:
    """Whether a front-matter key holds what each language's page has for itself, such as its date or slug."""
    return bool(_OWN_SETTING.search(key))


def may_adapt(case: Case) -> bool:
    """Whether people write the target, and may fit it to its readers. A generated page may not differ."""
    return not (case.pair.mode.owns_target or case.is_answer)


def host_of(url: str) -> str:
    return re.split("[/:?#]", url.partition("//")[2])[0].lower()
