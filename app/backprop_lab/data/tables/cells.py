"""What the text of one cell means."""

import re
import unicodedata
from math import isfinite

MISSING_TEXT = {"", "na", "n/a", "n.a", "nan", "?", "null", "<na>", "#n/a", "#na", "\\n"}
# Among words these may be categories, but among numbers they can only be gaps.
MISSING_NUMBER = MISSING_TEXT | {"-", "--", "–", "—", "none", "nil", "missing"}
OTHER_MARK = {".": ",", ",": "."}
CURRENCY = "[$€£¥₹]"


def _number_pattern(decimal: str) -> re.Pattern[str]:
    point, group = re.escape(decimal), f"[{OTHER_MARK[decimal]} '’]"
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d*"
    return re.compile(
        rf"(?:{CURRENCY} ?)?(?P<sign>[-+]?)(?:{CURRENCY} ?)?(?={point}?\d)(?P<whole>{whole})"
        rf"(?:{point}(?P<part>\d*))?(?P<power>[eE][-+]?\d+)?(?: ?(?:%|{CURRENCY}))?"
    )


NUMBERS = {decimal: _number_pattern(decimal) for decimal in OTHER_MARK}
LONGEST_NUMBER = 400
# East Asian keyboards type full-width copies of the ASCII characters.
NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {ord("−"): ord("-")}


def tidy(cell: str) -> str:
    """Without stray or invisible spaces, and with one spelling of each accent."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell))
    return " ".join(cell.split())


def category_key(cell: str) -> str:
    """The same for all the spellings of one category."""
    return tidy(cell).translate(NARROW).casefold().rstrip(".")


def is_gap(cell: str) -> bool:
    """Whether the cell, among numbers, is a missing one."""
    return category_key(cell) in MISSING_NUMBER


def parse_number(cell: str, decimal: str) -> float | None:
    """Allows thousands separators, a currency or per cent sign, and accountants' brackets."""
    text = tidy(cell).translate(NARROW).removeprefix("'")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if len(text) > LONGEST_NUMBER or not (match := NUMBERS[decimal].fullmatch(text)):
        return None
    whole = re.sub(r"\D", "", match["whole"])
    value = float(f"{match['sign']}{whole}.{match['part'] or 0}{match['power'] or ''}")
    return value if isfinite(value) else None


def is_number(cell: str) -> bool:
    return any(parse_number(cell, decimal) is not None for decimal in OTHER_MARK)


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_gap(cell)
