"""French."""

from twinpage.language.model import Language


class French(Language):
    """Adds a banner and words for numbers to what CLDR knows."""

    code = "fr"
    banner = "Page générée à partir de la source en {language} {link}. Ne pas la modifier à la main."
    generated_banner = (
        r"(?i)(?:généré|traduit)e?.{0,20} (?:à partir d|depuis|d[eu] ).{0,200}ne (?:pas )?(?:l[ae] )?modifie"
    )
    upkeep = "modifi génér tradu source écras"
    switch_caption = "langues?|traductions?"
    example = r"(?i:\b(?:exemple|comme|ex\.|message|texte))\s?[,:]?\s"
    minus = ("moins",)
    number_words = """
        0 zéro aucun* sans; 1 un une premi* unique* seul* chaque; 2 deux* second* double* paire* binaire*;
        3 trois* triple* tiers; 4 quatr*; 5 cinq cinquième; 6 six sixième; 7 sept septième; 8 huit*;
        9 neuf neuvième; 10 dix* décimal*; 11 onze; 12 douz*; 13 treize; 14 quatorze; 15 quinz*;
        16 seize hexadécimal*; 20 vingt*; 30 trente; 40 quarante; 50 cinquante moitié; 60 soixante;
        100 cent cents centaine*; 1000 mille millier*; 1000000 million*; 0.5 demi* moitié
    """
