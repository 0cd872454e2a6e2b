"""Numbers in Han characters, as Chinese and Japanese write them."""

DIGITS = {**{character: value for value, character in enumerate("零一二三四五六七八九")}, "〇": 0, "两": 2}
_MYRIAD = 10**4
_PLACES = {"十": 10, "百": 100, "千": 1000, "万": _MYRIAD, "亿": 10**8, "億": 10**8}
NUMERAL = f"[{''.join([*DIGITS, *_PLACES])}]+"
LONGEST_NUMERAL = 24  # characters. A longer run is not read as a number


def parse_numeral(numeral: str) -> int:
    """Return the value of a numeral: 三百零五 is 305, 二〇二四 is 2024, and 一万五 is 15,000."""
    total = 0
    pending = 0  # the digits that no place has followed yet
    for character in numeral:
        if character in DIGITS:
            pending = pending * 10 + DIGITS[character]
            continue
        place = _PLACES[character]
        if place < _MYRIAD:
            total += max(pending, 1) * place
        else:  # 万 and 亿 multiply all that stands since the last larger place: 三百万
            multiplied = total % (place * _MYRIAD)
            total += max(multiplied + pending, 1) * place - multiplied
        pending = 0
    if len(numeral) > 2 and numeral[-2] in _PLACES:  # A last digit takes the next place down: 一万五
        pending *= _PLACES[numeral[-2]] // 10
    return total + pending
