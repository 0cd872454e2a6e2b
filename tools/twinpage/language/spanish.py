"""Spanish."""

from twinpage.language.model import Language


class Spanish(Language):
    """Adds a banner and words for numbers to what CLDR knows."""

    code = "es"
    other_labels = ("castellano",)
    banner = "Generado a partir del original en {language} {link}. No lo edites a mano."
    generated_banner = (
        r"(?i)(?:generad|traducid)[oa].{0,20} (?:a partir de|desde|de).{0,200}no (?:l[oa] )?(?:edit|modifi)"
    )
    upkeep = "edit modifi genera traduc original sobrescri"
    switch_caption = "idiomas?|traducciones"
    example = r"(?i:\b(?:ejemplo|como|p\. ?ej\.|mensaje|texto))[,:]?\s"
    minus = ("menos",)
    number_words = """
        0 cero ningún ningun* sin; 1 un uno una primer* únic* cada;
        2 dos segund* ambos ambas doble* par binari*; 3 tres tercer* triple*; 4 cuatro cuart*;
        5 cinco quint*; 6 seis sext*; 7 siete séptim*; 8 ocho octav*; 9 nueve noven*;
        10 diez décim* decimal*; 11 once; 12 doce docena*; 13 trece; 14 catorce; 15 quince;
        16 dieciséis hexadecimal*; 20 veinte; 24 veinticuatro; 30 treinta; 40 cuarenta; 50 cincuenta mitad;
        60 sesenta; 90 noventa; 100 cien ciento*; 1000 mil miles; 1000000 millón millones;
        0.5 medio media mitad
    """
