"""German."""

from twinpage.language.model import Language


class German(Language):
    """Adds a banner and words for numbers to what CLDR knows."""

    code = "de"
    banner = "Aus der Quelle {link} ({language}) erzeugt. Bitte nicht von Hand bearbeiten."
    generated_banner = (
        r"(?i)\baus .{0,200}(?:erzeugt|generiert|übersetzt).{0,60}nicht .{0,20}(?:bearbeiten|ändern)"
    )
    upkeep = "bearbeit änder erzeug generier übersetz quelle überschr"
    switch_caption = "sprachen?|übersetzungen"
    sentence_end = r"[.!?](?<!\b\w.)(?<!\bbzw.)(?<!\bggf.)(?<!\bca.)[\"'“”’«)]*\s+(?=\S)"
    example = r"(?i:\b(?:beispiel|wie|z\. ?b\.|etwa|meldung|text))[,:]?\s"
    minus = ("minus",)
    number_words = """
        0 null kein* ohne; 1 ein* erst* jede*; 2 zwei* beide* doppel* paar binär*; 3 drei* dritt*; 4 vier*;
        5 fünf*; 6 sechs*; 7 sieb*; 8 acht achte*; 9 neun*; 10 zehn* dezimal*; 11 elf; 12 zwölf* dutzend*;
        15 fünfzehn*; 16 sechzehn* hexadezimal*; 20 zwanzig*; 30 dreißig*; 40 vierzig*; 50 fünfzig* hälfte;
        60 sechzig*; 100 hundert*; 1000 tausend*; 1000000 million*; 0.5 halb* hälfte
    """
