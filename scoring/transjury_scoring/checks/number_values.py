"""Reading the numbers of a text, however its language groups, scales and writes their digits."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache

from transjury_scoring.languages import Language

_DIGITS = (
    r"\d{1,30}+(?>(?:[.,٫٬．]\d{1,30}+|(?<!\d{4})[ '’\u00a0\u202f\u2009]\d{3}(?!\d)"
    r"|(?<=[０-９])，[０-９]{3}){0,10})"
)
_PERCENT = r"\s?(?:[%％٪]|p(?:er|our|or) ?ci?ent|pro[zc]ent|процент|パーセント|퍼센트|درصد)"
_PERCENT_BEFORE = ("%", "٪", "百分之")
_SEPARATOR = re.compile(r"(\D)")
_DECIMAL_MARKS = ".,٫．"
_GROUP = 3
_MYRIAD = 4  # Chinese, Japanese and Korean name every fourth power of ten
_LONGEST_LINK = 5  # characters between the two ends of a range, as in "2 and 3"
_SCALE_LETTER = re.compile(r"\s?([kmbKMB])(?![A-Za-z])")
_LETTER_POWERS = {"k": 3, "m": 6, "b": 9}


@dataclass(frozen=True)
class Number:
    """A number in a text. `1.250` has two values where a language may write it for either."""

    text: str  # with its percent sign or its word such as "million"
    parts: tuple[str, ...]  # its groups of digits, in ASCII
    values: frozenset[Decimal]
    is_percentage: bool
    power: int  # of ten, from its words such as "million"
    before: str  # a few characters on each side
    after: str

    @property
    def is_scaled(self) -> bool:
        return self.power > 0

    @property
    def digits(self) -> str:
        return "".join(self.parts)


@lru_cache(maxsize=16)  # A source is read once for all its translations. Do not change the list.
def read_numbers(text: str, language: Language) -> list[Number]:
    """Return the numbers of a text. `1亿2000万` is one number."""
    numbers: list[Number] = []
    previous_end = 0
    for found in _pattern(language).finditer(text):
        number = _number(found, language)
        follows_at_once = bool(numbers) and text[previous_end : found.start()] in ("", " ")
        if follows_at_once and _continues(numbers[-1], number, language):
            number = _sum(numbers.pop(), number)
        elif numbers and found.start() - previous_end <= _LONGEST_LINK:
            numbers[-1] = _with_scale_of(numbers[-1], number)
        numbers.append(number)
        previous_end = found.end()
    return numbers


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    scales = "|".join(language.scales) or "(?!)"
    return re.compile(
        rf"(?P<digits>{_DIGITS})(?:(?P<percent>{_PERCENT})|(?P<scales>(?:[\s-]?(?:{scales})){{1,3}}))?",
        re.IGNORECASE,
    )


def _number(found: re.Match[str], language: Language) -> Number:
    pieces = _SEPARATOR.split(found["digits"])
    parts = tuple(_in_ascii(part) for part in pieces[::2])
    before = found.string[max(found.start() - 12, 0) : found.start()]
    values = _values(parts, pieces[1::2], language)
    if before.endswith(".") and not before[-2:-1].strip() and len(parts) == 1:
        values.add(Decimal("0." + parts[0]))  # ".5"
    after = found.string[found.end() : found.end() + 12]
    letter = _SCALE_LETTER.match(after)
    if letter:  # "5m" may also be five metres
        values |= {value.scaleb(_LETTER_POWERS[letter[1].lower()]) for value in values}
    power = _power(found["scales"] or "", language)
    return Number(
        text=found[0],
        parts=parts,
        values=frozenset(value.scaleb(power) for value in values),
        is_percentage=bool(found["percent"]) or before.endswith(_PERCENT_BEFORE),
        power=power,
        before=before,
        after=after,
    )


def _values(parts: tuple[str, ...], marks: list[str], language: Language) -> set[Decimal]:
    """Return what the digits may mean. A version or a date such as 3.10.2 has no value."""
    if not marks:
        return {Decimal(parts[0])}
    values = set()
    last_mark = marks[-1]
    is_whole = _is_grouped(parts) and len(set(marks)) == 1
    is_fraction = last_mark in _DECIMAL_MARKS and last_mark not in marks[:-1]
    # Where the comma is the decimal mark, translators often keep English numbers as they are.
    # So only the other languages rule a reading out.
    if language.decimal_mark == ".":
        is_fraction = is_fraction and last_mark != ","
        is_whole = is_whole and not is_fraction
    if is_whole:
        values.add(Decimal("".join(parts)))
    if is_fraction and (len(parts) == 2 or _is_grouped(parts[:-1])):
        values.add(Decimal("".join(parts[:-1]) + "." + parts[-1]))
    return values


def _is_grouped(parts: tuple[str, ...]) -> bool:
    """Say whether digits are grouped in thousands, or in India's hundreds above a thousand."""
    if parts[0].startswith("0") or len(parts[0]) > _GROUP or len(parts[-1]) != _GROUP:
        return False
    return all(len(part) in (2, _GROUP) for part in parts[1:-1])


def _power(words: str, language: Language) -> int:
    """Return the power of ten that words such as "million" or 万亿 stand for."""
    power = 0
    rest = words
    while rest:
        rest = rest.lstrip().lstrip("-")
        for scale, scale_power in language.scales.items():
            word = re.match(scale, rest, re.IGNORECASE)
            if word:
                power += scale_power
                rest = rest[word.end() :]
                break
        else:
            break
    return power


def _continues(first: Number, second: Number, language: Language) -> bool:
    """Say whether the second number is the smaller part of the first, as in `3万5千`."""
    if not first.is_scaled or not first.values or not second.values or second.is_percentage:
        return False
    is_joined = not second.before.endswith(" ") or second.is_scaled or not language.spaced
    return is_joined and max(second.values) < min(first.values).scaleb(_shared_power(first, second))


def _shared_power(first: Number, second: Number) -> int:
    """Return the power of a last word that scales both parts, as 万 does in `3千5百万`."""
    if first.power < _MYRIAD <= second.power:
        return second.power - second.power % _MYRIAD
    return 0


def _with_scale_of(start: Number, end: Number) -> Number:
    """Return the start of a range such as "2 to 3 million", which may share the end's word."""
    letter = _SCALE_LETTER.match(end.after)
    power = _LETTER_POWERS[letter[1].lower()] if letter else end.power
    if start.is_scaled or not power:
        return start
    scaled = {value.scaleb(power) for value in start.values}
    return replace(start, values=start.values | scaled)


def _sum(first: Number, second: Number) -> Number:
    larger = min(first.values).scaleb(_shared_power(first, second))
    values = {larger + value for value in second.values}
    return Number(
        text=first.text + second.text,
        parts=first.parts + second.parts,
        values=frozenset(values),
        is_percentage=False,
        power=max(first.power, second.power),
        before=first.before,
        after=second.after,
    )


def _in_ascii(digits: str) -> str:
    if digits.isascii():
        return digits
    return "".join(str(int(digit)) for digit in digits)
