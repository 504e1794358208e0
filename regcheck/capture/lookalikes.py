"""Text that stands for a quantity. As a factor it would fit another model in silence."""

import re
from collections.abc import Callable, Sequence

from regcheck.text.cells import NUMBER

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:z|utc|gmt|[+-]\d\d:?\d\d)?"
_DAYS = [
    r"\d{4}([-/.]) ?\d\d?\1 ?\d\d?\.?",
    r"\d\d?([-/.]) ?\d\d?\2 ?\d\d(?:\d\d)?",
    r"(?:19|20)\d\d[-/](?:0\d|1[012])|(?:0?\d|1[012])[-/](?:19|20)\d\d",
    rf"(?:[a-z]{{3,9}},? )?\d\d?(?:st|nd|rd|th|\.)?[- /]?{_MONTH}(?:[- /,]*\d\d(?:\d\d)?)?",
    rf"(?:[a-z]{{3,9}},? )?{_MONTH}[- /]\d{{1,4}}(?:st|nd|rd|th)?(?:,?[- /]\d\d(?:\d\d)?)?",
    rf"\d{{4}}[- /]{_MONTH}(?:[- /]\d\d?)?",
    r"\d{4}[년年] ?\d\d?[월月](?: ?\d\d?[일日])?",
]
_DATE = re.compile(rf"(?:{'|'.join(_DAYS)})(?:[ T,]+{_TIME})?|{_TIME}", re.IGNORECASE)

_DIGITS = r"\d(?:[\d.,' \xa0\u202f]*\d)?"
_CURRENCY = (
    r"(?:[A-Z]{0,2}[$€£¥₩₹₽₺₪¢]|USD|EUR|GBP|JPY|KRW|CNY|RMB|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR|HKD|SGD"
    r"|Rs\.?|kr\.?|zł|[천만억]?원|円|元)"
)
_MONEY_OR_SHARE = re.compile(rf"[-+(]?(?:{_CURRENCY}\s?-?{_DIGITS}[kKM]?|{_DIGITS}\s?(?:{_CURRENCY}|%))\)?")
_FORMATTED = re.compile(r"\W*\d[\d\W]*|\d[\d.,]*\s\w{1,3}")
_BOUND = r"-?\d+(?:\.\d+)?(?:e[+-]\d+)?"
_RANGE = re.compile(
    rf"\$?{_BOUND} ?[-\u2013~] ?\$?{_BOUND}%?|[<>≤≥]=? ?\$?{_BOUND}%?|\$?{_BOUND}\+"
    rf"|[(\[] ?(?:{_BOUND}|-Inf), ?(?:{_BOUND}|Inf)[)\]]"
)


def is_date(cell: str) -> bool:
    return len(cell) < 50 and _DATE.fullmatch(cell) is not None


def are_amounts(cells: Sequence[str], n_rows: int, is_quoted: Callable[[], bool]) -> bool:
    """`cells` are a column's distinct values. `is_quoted` tells whether the file marks them as text."""
    cells = [cell for cell in cells if len(cell) < 50]
    if any(NUMBER.fullmatch(cell) or _MONEY_OR_SHARE.fullmatch(cell) for cell in cells):
        return True
    others = [cell for cell in cells if not _RANGE.fullmatch(cell)]
    if any(map(_FORMATTED.fullmatch, others)) and not is_quoted():
        return True
    # Whatever the unit or the currency: decimals that seldom repeat, always with the same letters around them.
    has_one_unit = len({re.sub(rf"-?{_DIGITS}", "0", cell) for cell in others}) == 1
    return has_one_unit and 2 * len(others) > n_rows and any(re.search(r"\d[.,]\d", cell) for cell in others)
