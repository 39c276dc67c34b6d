"""What stands before each item of a numbered list, since the text may refer to it: "the answer is b"."""

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_HIGHEST_ROMAN = 3999
_AS_HTML = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}


def numeral(number: int, style: str) -> str:
    """`style` is as HTML, CSS, Word or PowerPoint names it: "a", "lower-alpha", "lowerLetter"."""
    style = _AS_HTML.get(style, style).lower()
    written = ""
    if number > 0 and any(word in style for word in ("alpha", "latin", "letter")):
        while number:
            number, place = divmod(number - 1, 26)
            written = chr(ord("a") + place) + written
    elif 0 < number <= _HIGHEST_ROMAN and "roman" in style:
        for value, letters in _ROMAN.items():
            count, number = divmod(number, value)
            written += letters * count
    return (written.upper() if "upper" in style or "uc" in style else written) or str(number)
