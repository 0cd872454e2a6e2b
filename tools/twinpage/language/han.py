"""Numbers in Han characters, as Chinese and Japanese write them."""

DIGITS = {**{char: value for value, char in enumerate("零一二三四五六七八九")}, "〇": 0, "两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8, "億": 10**8}
NUMERAL = f"[{''.join([*DIGITS, *_PLACES])}]+"


def value(numeral: str) -> int:
    """三百零五 is 305, 二〇二四 is 2024, and 一万五 is 15,000."""
    total = digits = 0
    for char in numeral:
        if char in DIGITS:
            digits = digits * 10 + DIGITS[char]
        elif (place := _PLACES[char]) < 10**4:
            total, digits = total + (digits or 1) * place, 0
        else:
            below = total % (place * 10**4)
            total, digits = total - below + (below + digits or 1) * place, 0
    if len(numeral) > 2 and numeral[-2] in _PLACES:
        digits *= _PLACES[numeral[-2]] // 10
    return total + digits
