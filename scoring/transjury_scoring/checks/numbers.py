"""Numbers must keep their value, however a language writes them."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from transjury_scoring.checks.describing import text_finding
from transjury_scoring.checks.examples import is_example
from transjury_scoring.checks.number_values import Number, read_numbers
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Match
from transjury_scoring.finding import Finding
from transjury_scoring.languages import Language

_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_NEGATIVE = re.compile(r"[\s*($]*+[-−–]\d")
# What follows a number that another language counts differently: an hour, a decade or a floor.
_COUNTED_DIFFERENTLY = re.compile(
    r"['’]?s\b|:\d|\s?(?:[ap]\.?m\b|o['’]clock|(?:st|nd|rd|th) (?:floor|grade))"
    r"|\s?(?:[折割成点點時时시]|年代|世[纪紀]|년대|세기)",
    re.IGNORECASE,
)
# A unit that a translator may convert to another.
_UNIT = re.compile(
    r"\s?[°℉斤里亩畝坪평]|[\s-]?(?:square )?(?:miles?|mph|f[oe]{2}t|ft|inch(?:es)?|yards?|pounds?"
    r"|lbs?|ounces?|oz|gallons?|acres?|degrees|cups?|hours?|minutes?|months?|weeks?|cents?|dozen"
    r"|basis points)\b",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d+/\d\d?/\d+")
_SETTING = re.compile(r"[a-z_:]+:\d+")
_MONTH = re.compile(r"\s?[月월]")
_MOST_COMPARED = 200  # numbers of one passage; comparing them takes quadratic time
_YEARS = range(1000, 2200)
_LAST_DAY = 31
_GROUP = 3  # digits


def number_findings(match: Match, source: str, translation: str, rules: Rules) -> Iterator[Finding]:
    """Yield a finding for each number that another has replaced.

    A number that is only lost is at most a warning, since words can replace digits.
    """
    if not _DIGIT.search(source):
        return
    expected = read_numbers(source, rules.source)[:_MOST_COMPARED]
    found = read_numbers(translation, rules.target)[:_MOST_COMPARED]
    lost, added = _without_counterpart(expected, found, rules)
    if not lost:
        return
    if len(expected) != len(found):
        # The source may name a number once and the translation twice.
        added = [new for new in added if not _is_among(new, expected, rules)]
    added = [new for new in added if not _is_spelled_out(new, source, rules.source)]
    added = [new for new in added if not _was_code(new, match)]
    lost = [old for old in lost if not _is_spelled_out(old, translation, rules.target)]
    if _changes_calendar(expected, found, rules):
        lost = [old for old in lost if not _may_be_a_day(old)]
    for old in lost:
        if not added:
            if _is_exact(old) and not any(_is_same(old, new, rules) for new in found):
                yield text_finding(
                    "number", match, "A number is missing", old.text, ""
                ).as_warning()
            continue
        new = min(added, key=partial(_distance, old))
        added.remove(new)
        finding = text_finding("number", match, "A number differs", old.text, new.text)
        is_chosen = _is_sample(old, source) and not _is_tenfold(old, new)
        yield finding.as_warning(is_chosen or _may_be_converted(old, new, rules))


def _was_code(number: Number, match: Match) -> bool:
    """Say whether the source has this number in backticks, and the translation does not."""
    code = f"`{number.text}`"
    return match.source[0].text.count(code) > match.target[0].text.count(code)


def _is_sample(number: Number, source: str) -> bool:
    """Say whether a number is an example, a setting or the number of a list's item."""
    if number.text == "1" and number.after.startswith(". ") and source.startswith("1. "):
        return True  # each item of a list may be written with 1
    date = _DATE.search(number.before + number.text + number.after)
    example = date[0] if date else number.text
    return is_example(example, source) or bool(_SETTING.fullmatch(source))


def same_cells(source: Iterable[str], translation: Iterable[str], rules: Rules) -> bool:
    """Say whether each cell that holds only a number holds the same one in the translation."""
    for expected, found in zip(source, translation, strict=False):
        if expected == found or not _DIGIT.search(expected) or _LETTER.search(expected):
            continue
        old = read_numbers(expected, rules.source)
        new = read_numbers(found, rules.target)
        lost, _ = _without_counterpart(old, new, rules)
        if lost:
            return False
        is_bare = not _LETTER.search(found)
        if is_bare and bool(_NEGATIVE.match(expected)) != bool(_NEGATIVE.match(found)):
            return False
    return True


def _without_counterpart(
    expected: list[Number], found: list[Number], rules: Rules
) -> tuple[list[Number], list[Number]]:
    """Return the numbers of each text that the other lacks, or has less often."""
    unused = list(found)
    lost = []
    for old in expected:
        counterpart = next((new for new in unused if _is_same(old, new, rules)), None)
        if counterpart is None:
            lost.append(old)
        else:
            unused.remove(counterpart)
    return lost, unused


def _is_among(new: Number, expected: list[Number], rules: Rules) -> bool:
    return any(_is_same(old, new, rules) for old in expected)


def _is_same(old: Number, new: Number, rules: Rules) -> bool:
    if not old.values.isdisjoint(new.values):
        return True
    if old.is_percentage != new.is_percentage:
        percentage, share = (old, new) if old.is_percentage else (new, old)
        if any(value / 100 in share.values for value in percentage.values):
            return True
    if old.is_scaled or new.is_scaled:
        return False
    # A date, a version or a list may be written with other marks between its parts.
    if len(old.parts) > 1 and len(new.parts) > 1:
        has_no_value = not old.values or not new.values
        return old.parts == new.parts or (has_no_value and _same_parts(old, new))
    if _is_short_year(old, new) or _is_short_year(new, old):
        return True
    return _is_part_of(old, new) or _is_part_of(new, old) or _is_same_year(old, new, rules)


def _same_parts(old: Number, new: Number) -> bool:
    return sorted(map(int, old.parts)) == sorted(map(int, new.parts))


def _is_part_of(part: Number, whole: Number) -> bool:
    """Say whether a number is a part of a date such as 5.3.2020."""
    return not whole.values and any(int(digits) in part.values for digits in whole.parts)


def _is_short_year(short: Number, year: Number) -> bool:
    """Say whether two digits are the end of a year, as in "1981-87" or "the '90s"."""
    is_marked = short.before.endswith(("-", "–", "/", "'", "’")) or short.after.startswith("s")
    is_a_year = len(year.parts) == 1 and int(year.digits) in _YEARS
    return is_marked and is_a_year and year.digits[2:] == short.digits


def _is_same_year(old: Number, new: Number, rules: Rules) -> bool:
    """Say whether two numbers are one year in the calendars of the two languages."""
    if not rules.source.calendars and not rules.target.calendars:
        return False
    years = _common_era(old, rules.source) & _common_era(new, rules.target)
    return any(year in _YEARS for year in years)


def _common_era(number: Number, language: Language) -> set[int]:
    """Return the years that a number may stand for. Few calendars start their year in January."""
    if len(number.parts) != 1 or number.is_percentage:
        return set()
    year = int(number.digits)
    years = {year}
    for calendar in language.calendars:
        if re.search(calendar.before, number.before):
            start = int(year * calendar.year_length + calendar.start)
            years.update(range(start, start + calendar.overlap))
    return years


def _changes_calendar(expected: list[Number], found: list[Number], rules: Rules) -> bool:
    for old in expected:
        if any(old.parts != new.parts and _is_same_year(old, new, rules) for new in found):
            return True
    return False


def _is_exact(number: Number) -> bool:
    """Say whether a number is one that is seldom written in words."""
    return len(number.digits) > 2 and not _COUNTED_DIFFERENTLY.match(number.after)


def _may_be_a_day(number: Number) -> bool:
    return not number.is_percentage and all(value <= _LAST_DAY for value in number.values)


def _is_spelled_out(number: Number, other_text: str, other_language: Language) -> bool:
    """Say whether the other text has this number as a word, or as the name of a month."""
    if number.is_percentage or len(number.parts) > 1:
        return False
    if _MONTH.match(number.after) and int(number.digits) <= 12:
        return True
    words = other_language.number_words.get(number.digits.lstrip("0") or "0")
    return bool(words and re.search(words, other_text, re.IGNORECASE))


def _distance(old: Number, new: Number) -> tuple[bool, bool, int]:
    """Return a key that is least for the number that most likely took the place of `old`."""
    other_digits = old.digits.strip("0") != new.digits.strip("0")
    return other_digits, old.is_percentage != new.is_percentage, abs(len(old.text) - len(new.text))


def _may_be_converted(old: Number, new: Number, rules: Rules) -> bool:
    """Say whether a careful translator might write the one number for the other."""
    if old.is_percentage and new.is_percentage:
        return False
    if old.is_percentage or new.is_percentage:
        return True  # "20% off" is 8折, and "half" is 50%
    if _COUNTED_DIFFERENTLY.match(old.after) or _COUNTED_DIFFERENTLY.match(new.after):
        return True
    if _UNIT.match(old.after) or _UNIT.match(new.after):
        return not _is_tenfold(old, new)
    if old.is_scaled != new.is_scaled:
        # The other number may have a word that the table lacks.
        language = rules.target if old.is_scaled else rules.source
        return not language.scales or old.parts == new.parts
    if old.digits.strip("0") == new.digits.strip("0"):
        # "10,000" may have become "10" and a word for "thousand" that the table lacks.
        zeros = len(old.digits) - len(new.digits)
        return not rules.target.scales and zeros > 0 and zeros % _GROUP == 0
    if min(len(old.digits), len(new.digits)) == 1 and not old.is_scaled:
        # Small numbers are often words in one text and digits in the other.
        return len(old.digits) != len(new.digits) or not rules.source.number_words
    return False


def _is_tenfold(old: Number, new: Number) -> bool:
    """Say whether one number is ten times the other. No common conversion has that factor."""
    products = {value * 10 for value in old.values} | {value / 10 for value in old.values}
    return not products.isdisjoint(new.values)
