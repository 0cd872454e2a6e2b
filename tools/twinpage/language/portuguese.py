"""Portuguese."""

from twinpage.language.model import Language


class Portuguese(Language):
    """Adds a banner and words for numbers to what CLDR knows."""

    code = "pt"
    banner = "Gerado a partir do original em {language} {link}. Não edite à mão."
    generated_banner = r"(?i)(?:gerad|traduzid)[oa].{0,20} d[eoa] .{0,200}não (?:[oa] )?(?:edit|modifi|alter)"
    upkeep = "edit modifi alter gerad tradu original sobrescri"
    switch_caption = "idiomas?|línguas?|traduções"
    example = r"(?i:\b(?:exemplo|como|ex\.|mensagem|texto))[,:]?\s"
    minus = ("menos",)
    number_words = """
        0 zero nenhum* sem; 1 um uma primeir* únic* cada;
        2 dois duas segund* ambos ambas dobro dupl* par binári*; 3 três terceir* tripl*; 4 quatro quart*;
        5 cinco quint*; 6 seis sext*; 7 sete sétim*; 8 oito oitav*; 9 nove nono nona; 10 dez décim* decimal;
        11 onze; 12 doze dúzia*; 13 treze; 14 catorze quatorze; 15 quinze; 16 dezesseis hexadecimal;
        20 vinte; 30 trinta; 40 quarenta; 50 cinquenta metade; 60 sessenta; 90 noventa; 100 cem cento;
        1000 mil milhar*; 1000000 milhão milhões; 0.5 meio meia metade
    """
