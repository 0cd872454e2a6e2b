"""The commonest words of some languages: articles, prepositions and the like.

They tell apart the languages that share a script, and tell a clause from a name or a list of terms.
"""

from functools import cache

from twinpage.language.tags import LanguageTag, lineage

_COMMON_WORDS = """
en: the of and to is are was be in on for with from by that this these it you your we can will should has
    have not if when or an as at which how what there use;
es: el la los las de del que y en un una es son por para con se su sus al como más pero si lo este esta
    puede puedes también cuando no;
pt: o os as de do da dos das que e em um uma é são por para com se seu sua ao como mais mas não no na este
    esta pode você também quando;
fr: le la les de des du que qui et en un une est sont pour par avec ce cette ces vous votre dans sur au aux
    pas ne il peut plus ou;
it: il lo la gli le di del della che e in un una è sono per con si non come più ma se questo questa può
    anche quando nel dei;
ca: el la els les de del que i en un una és són per amb es no com més però si aquest aquesta pot també;
ro: și în de la cu un o este sunt pentru care că nu se din pe mai sau acest această poate dacă când;
de: der die das den dem des und ist sind ein eine einen zu mit von für auf nicht sie wird werden auch oder
    wenn kann können im in du;
nl: de het een en van is zijn te met voor op niet je dat die wordt worden ook of als kan deze aan in om;
sv: och att det som en ett är av för med på inte till den du kan om eller har när från i;
da: og at det som en et er af for med på ikke til den du kan hvis eller har når fra i;
no: og å det som en et er av for med på ikke til den du kan hvis eller har når fra i;
fi: ja on ei että se tai kun jos voit ovat kanssa myös tämä joka mutta voi sen kuin ole;
pl: i w na z do nie się że jest są dla to jak lub oraz przez po od aby może można jeśli który;
cs: a v na se z do že je jsou pro jak nebo při po od aby může lze pokud který které také není;
hu: a az és hogy nem egy van vagy is meg ha ez ezt csak kell lehet amely mint már;
tr: ve bir bu için ile da de olarak veya daha gibi çok her ise değil olan sonra şu kadar;
id: dan yang di untuk dengan ini itu dari pada anda akan dapat tidak atau adalah dalam ke jika juga;
vi: và của là các có được cho trong một này với để không bạn khi những sẽ thể từ;
ru: и в не на с что для это как по из или если вы к при можно также чтобы будет может его;
uk: і та в не на з що для це як по із або якщо ви до при можна також щоб буде може його;
bg: и в не на с че за това като по от или ако се да при може също ще е са;
fa: و در به از که را این با برای است یک می های آن شما یا اگر کنید;
ar: و في من على إلى أن هذا هذه مع عن التي الذي لا أو إذا يمكن يتم ما;
ur: اور میں کے کی کا کو سے ہے ہیں یہ پر آپ لیے ایک اگر یا
"""
_NORWEGIAN = ("nb", "nn")  # Bokmål and Nynorsk share the list of `no`


@cache
def load_word_lists() -> dict[str, frozenset[str]]:
    """Return the common words of each language that has a list, by its code."""
    rows = map(str.split, _COMMON_WORDS.split(";"))
    return {code.removesuffix(":"): frozenset(words) for code, *words in rows}


def find_word_list(tag: LanguageTag) -> frozenset[str]:
    """Return the common words of a language or of its base. The set is empty if neither has a list."""
    word_lists = load_word_lists()
    if tag.language in _NORWEGIAN:
        return word_lists["no"]
    for code in lineage(tag):
        if code in word_lists:
            return word_lists[code]
    return frozenset()
