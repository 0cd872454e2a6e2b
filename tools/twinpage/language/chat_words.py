"""The words that show each subject of `chat`, by language. Each table maps a subject to its words."""

from typing import NamedTuple


class ChatWords(NamedTuple):
    """One subject's words in one language.

    Each field is a regular expression for text in lower case. In a language with spaces, it starts at a word.
    """

    telling: str = ""
    """What documentation hardly ever says."""
    faint: str = ""
    """What a chatting translator says, but documentation may well say too."""
    cause: str = ""
    """What else in a source may lead a faithful translator to those words."""


CHAT_WORDS = {
    "en": {
        "translating": ChatWords(
            r"translat(?!e[sd]? (?:in)?to (?!english))"
            r"|^(?:here.{1,12})?(?:english|chinese|japanese)(?: version| text)?\s?:",
            r"english|chinese|japanese|languages?\b|original",
            r"lang\b|i18n|local[ei]|international|transpil|compil|conver[ts]",
        ),
        "regret": ChatWords(
            r"sorry|apolog|i'd rather|i(?:'m| am) (?:afraid|unable|not able)"
            r"|i (?:cannot|can't|won't|must|will not)",
            r"unfortunate|cannot|can't|unable|not able|could not|violat|declin|refus",
            r"not\b|never|no\b|reject|fail|\w+n't",
        ),
        "assent": ChatWords(
            r"^(?:sure|certainly|okay|ok|absolutely|understood|got it|no problem|alright|hello|hi)[,.!]",
            r"^(?:of course|great)\b",
            r"yes\b|natural|good\b|well\b",
        ),
        "presenting": ChatWords(
            r"^here (?:you (?:go|are)|it is)|^the text reads as|^(?:output|answer|result|response):",
            r"here(?:'s| is| are)|as follows|below",
            r"following|^.{1,12}:",
        ),
        "courtesy": ChatWords(
            r"let me know|tell me\b|hope (?:this|that|it) (?:help|is)|(?:need|there) anything else"
            r"|(?:happy|glad) to (?:help|assist|be of)|would you like|shall i\b|want me to|feel free to ask"
            r"|regards,|good luck|thank you|^thanks(?! to)|cheers|happy coding"
            r"|have a (?:nice|good|great) day",
            r"hope|thank|feel free|(?:could|can) you|if you need|please (?:provide|send|paste|share|try)",
            r"welcome|enjoy|wish|grateful|appreciat",
        ),
        "speaker": ChatWords(
            r"as an? (?:ai|language model)\b.{0,20}, i\b|i(?: have|'ve)? (?:kept|left|preserved)",
            r"(?:i|me|my)\b(?![./])|assistant",
            r"we\b|our\b",
        ),
        "task": ChatWords(
            r"\|\w+\|>",
            r"(?:th(?:is|at)|your) (?:request|content|text|passage|paragraph|message|input|task)\b"
            r"|wording|tone\b|literal|terms\b|terminolog|guidelines|usage polic",
        ),
        "note": ChatWords(
            r"(?:note:|n\.b\.|p\.s\.) .", cause=r"note\b|notice|remark|comment|caution|warning|tip\b"
        ),
    },
    "zh": {
        "translating": ChatWords(
            r"翻[译譯]|(?<![编編转轉解])[译譯][文者注註]|[直意][译譯](?![器式])|^(?:中文|英文)(?:版本?)?[:：]",
            r"中文|英[文语語]|日[文语語]|[语語]言|原文",
            r"[国國][际際]化|本地化|[转轉]|平移|[译譯]",
        ),
        "regret": ChatWords(
            r"抱歉|[对對]不起|不好意思|我(?:[暂暫][时時]|[还還])?(?:[无無]法|不能|不太|[没沒]有?[办辦]法|[帮幫]不)",
            r"[遗遺]憾|[无無]法|不能|[违違]反|拒[绝絕]",
            r"不|[没沒未无無]|可惜|失[败敗]",
        ),
        "assent": ChatWords(
            r"^(?:好的|明白了?|收到|[没沒][问問][题題]|[当當]然可以|[你您]好)[，,。！!]",
            r"^[当當]然",
            "^(?:好|是的|可以|大家好)",
        ),
        "presenting": ChatWords(
            r"^(?:[输輸]出|回?答|[结結]果)[:：]", r"以下是|如下|下面是|以上", "以下|下面|^.{1,6}[:：]"
        ),
        "courtesy": ChatWords(
            r"告[诉訴]我(?![们們])|希望.{0,8}(?:有所?[帮幫]助|符合[你您])|[帮幫]到[你您]|[帮幫][你您]的?[吗嗎]"
            r"|祝[你您]|要我(?![们們])|[发發][给給]我(?![们們])|[请請]指正|[谢謝]{2}|[继繼][续續]提[问問]",
            r"希望|[谢謝]|祝|[欢歡]迎|[随隨][时時]|高[兴興]|如[有需]|[请請](?:提供|[问問]|[发發]送)",
            r"[吗嗎]",
        ),
        "speaker": ChatWords(
            r"作[为為].{0,12}(?:[语語]言模型|人工智能|助手)[，,] ?我|我(?:保留了|[没沒]有改)",
            r"(?<!自)我(?![们們])",
            "我|[笔筆]者|本人|如何|怎|什[么麼]|[吗嗎？?]",
        ),
        "task": ChatWords(
            faint=r"(?:[这這该該此][个個段]?|[你您]的)(?:[请請]求|[内內]容|文[本字]|消息|[问問][题題])"
            r"|措[辞辭]|[语語][气氣]|[术術][语語]|使用政策"
        ),
        "note": ChatWords(
            r"(?:(?<![关關标標脚腳])[注註]|^[说說]明)[:：] ?\S", cause=r"[注註]|[说說]明|提示|警告"
        ),
    },
    "ja": {
        "translating": ChatWords(
            r"翻訳|訳[文注者し]|[直意和英]訳|^日本語(?:版|訳)?[:：]",
            r"日本語|英語|中国語|言語|原文",
            r"国際化|ローカライズ|変換",
        ),
        "regret": ChatWords(
            r"申し訳|すみません|ごめん|恐れ入り|かねます|お(?:応え|答え|手伝い|力).{0,5}ません|お断り",
            r"残念|あいにく|できません|かりません|違反",
            r"ない|ません|拒否",
        ),
        "assent": ChatWords(
            r"^(?:承知|かしこまり|了解|[わ分]かりました|はい[、！!。]|もちろん(?:です|[！!])|こんにちは)",
            r"^もちろん",
        ),
        "presenting": ChatWords(
            r"^(?:出力|回答|結果)[:：]", r"以下が|以上です|こちらです", "以下|次の|^.{1,8}[:：]"
        ),
        "courtesy": ChatWords(
            r"お役に立|幸いです|お申し付け|よろしくお願い|ありがとうございま|あればお知らせ|頑張って|ご質問はあり"
            r"|お待たせ|お手伝いします|ご参考になれ|お過ごし|続けますか|でしたら教えて"
            r"|ましょうか|いかがでしょうか|お送りください",
            r"ありがとう|お気軽|お知らせ|教えて|いただけ|嬉し|ご(?:質問|要望|希望)",
        ),
        "speaker": ChatWords(
            r"として、私(?!たち|達)", r"私(?!たち|達)|言語モデルとして", r"私|筆者|[？?]|か。?$"
        ),
        "task": ChatWords(
            faint=r"[こそ]の(?:リクエスト|内容|テキスト|文章|作業)|依頼|表現|文体|用語|利用ポリシー"
        ),
        "note": ChatWords(r"(?:※|(?:注記?|追記|備考|補足)[:：] ?)\S", cause=r"注|※|備考|補足|メモ|警告"),
    },
    "ko": {
        "translating": ChatWords(r"번역|역주|^한국어:", r"한국어|영어|언어|원문", r"국제화|현지화|변환"),
        "regret": ChatWords(r"죄송|미안|도와드릴 수 없", r"유감|안타깝|수 없|위반"),
        "assent": ChatWords(r"^(?:알겠습니다|물론입니다|안녕하세요|네[,!])", r"^물론"),
        "courtesy": ChatWords(r"도움이 되[었셨길]|말씀해", r"감사|알려"),
        "speaker": ChatWords(faint=r"저는|제가"),
    },
    "de": {
        "translating": ChatWords(r"übersetz|^deutsch:", r"deutsch|englisch|sprache", r"lokalis|konvertier"),
        "regret": ChatWords(
            r"tut mir leid|entschuldig|ich kann .{0,40}nicht", r"leider|verstöß", r"nicht|kein"
        ),
        "assent": ChatWords(r"^(?:gerne?|klar|hallo)[,.!]", r"^natürlich", r"ja\b"),
        "courtesy": ChatWords(r"ich hoffe", r"hoffe|dank"),
        "speaker": ChatWords(faint=r"(?:ich|mir|mich)\b"),
    },
    "es": {
        "translating": ChatWords(r"tradu[cz]|^español:", r"español|inglés|idioma", r"localiza|conv[ei]"),
        "regret": ChatWords(r"lo siento|disculp|no puedo", r"lament|desafortun", r"no\b"),
        "assent": ChatWords(r"^(?:claro|hola)[,.!]", r"^por supuesto", r"sí\b"),
        "courtesy": ChatWords(r"espero que|avísame", r"gracias"),
        "speaker": ChatWords(faint=r"(?:yo|me|mi|he)\b"),
    },
    "fr": {
        "translating": ChatWords(r"tradu[ci]|^français\s?:", r"français|anglais|langue", r"localis|conver"),
        "regret": ChatWords(r"désolé|je ne (?:peux|suis) pas", r"malheureus|impossible", r"pas\b"),
        "assent": ChatWords(r"^bonjour", r"^bien sûr", r"oui\b"),
        "courtesy": ChatWords(r"j'espère|dites-moi", r"merci|n'hésite"),
        "speaker": ChatWords(faint=r"(?:je|moi|mon)\b|j'"),
    },
    "pt": {
        "translating": ChatWords(r"tradu[çzt]|^português:", r"português|inglês|idioma", r"localiza|conver"),
        "regret": ChatWords(r"desculp|sinto muito|não posso", r"lament|infelizmente", r"não\b"),
        "assent": ChatWords(r"^(?:claro|olá)[,.!]", cause=r"sim\b"),
        "courtesy": ChatWords(r"espero (?:que|ter)|me avise", r"obrigad"),
        "speaker": ChatWords(faint=r"(?:eu|me|meu)\b"),
    },
    "ru": {
        "translating": ChatWords(
            r"перевод(?:[аеу]|ом)?\b|перевести", r"русск|английск|язык", r"локализ|преобраз"
        ),
        "regret": ChatWords(r"извини|простите|не могу\b", r"к сожалению|невозможно", r"не\b|нельзя"),
        "assent": ChatWords(r"^привет\b", r"^конечно", r"да\b"),
        "courtesy": ChatWords(r"надеюсь|дайте знать", r"спасибо"),
        "speaker": ChatWords(faint=r"(?:я|мне|меня)\b"),
    },
}
FALLBACK_CHAT_WORDS = {
    "translating": ChatWords(
        "tradu|vertal|översätt|oversæt|oversett|käänn|tłumacz|překlad|fordítás|çeviri|terjemah|bản dịch"
        "|перев[оеё]д|превод|переклад|μετάφρασ|ترجم|الترجم|תרגו|अनुवाद|คำแปล"
    )
}
"""For any language that is not listed."""
