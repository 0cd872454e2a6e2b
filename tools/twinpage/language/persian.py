"""Persian."""

from twinpage.language.model import Language


class Persian(Language):
    """Adds a banner and words for numbers to what CLDR knows."""

    code = "fa"
    other_labels = ("farsi",)
    banner = "این صفحه از متن {language} {link} تولید شده است. آن را دستی ویرایش نکنید."
    generated_banner = r"از .{0,200}(?:تولید|ترجمه) شده.{0,80}ویرایش نکنید"
    upkeep = "ویرایش تولید ترجمه"
    switch_caption = "زبان"
    example = r"(?:مثال|مانند|مثل)[،:]?\s"
    wordiness = 1.0
    minus = ("منفی",)
    number_words = """
        0 صفر هیچ بدون; 1 یک* اول* نخست* هر تک; 2 دو دوم* جفت; 3 سه سوم*; 4 چهار*; 5 پنج*; 6 شش*; 7 هفت هفتم;
        8 هشت*; 9 نه نهم; 10 ده دهم; 11 یازده; 12 دوازده; 15 پانزده; 20 بیست; 30 سی; 40 چهل; 50 پنجاه نصف;
        60 شصت; 100 صد; 1000 هزار*; 1000000 میلیون*; 0.5 نیم نصف
    """
