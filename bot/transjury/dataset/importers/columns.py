"""Working out from a sheet's header which column holds which field."""

import re
from collections.abc import Iterable, Mapping, Sequence

from transjury.parsing.words import plain
from transjury.records.errors import UserError
from transjury_scoring.languages import language

Header = tuple[str, ...]


class Columns:
    """The fields that an import reads.

    `headings` gives each field the headings that it may have. `required` lists groups of fields,
    and a header must have one field of each group. An `expected` field may be absent, but not
    beside an unknown heading, which may be that field under another name.
    """

    def __init__(
        self,
        headings: Mapping[str, Iterable[str]],
        required: Sequence[Sequence[str]],
        expected: Sequence[str] = (),
    ) -> None:
        self.fields = list(headings)
        self._required = required
        self._expected = expected
        self._fields_by_heading: dict[str, list[str]] = {}
        for field, accepted in headings.items():
            for heading in accepted:
                self._fields_by_heading.setdefault(_spelling(heading), []).append(field)
        self._assigned: dict[Header, dict[int, str]] = {}

    def assign(self, header: Header) -> dict[int, str]:
        """Return the field in each column that has one, by the column's index."""
        if header not in self._assigned:
            self._assigned[header] = self._assign(header)
        return self._assigned[header]

    def missing(self, header: Header) -> list[str]:
        """Name each group of required fields that a header lacks."""
        assigned = self.assign(header)
        groups = list(self._required)
        if len(assigned) < sum(map(bool, header)):
            groups += [[field] for field in self._expected]
        present = set(assigned.values())
        return [_any_of(group) for group in groups if present.isdisjoint(group)]

    def has_expected(self, header: Header) -> bool:
        return set(self.assign(header).values()).issuperset(self._expected)

    def describe_required(self) -> str:
        required = " and ".join(_any_of(group) for group in self._required)
        if not self._expected:
            return required
        expected = _any_of(self._expected)
        return f"{required} and {expected} ({expected} may be absent if no column is unknown)"

    def _assign(self, header: Header) -> dict[int, str]:
        candidates = {}
        for index, heading in enumerate(header):
            fields = self._fields_by_heading.get(_spelling(heading))
            if fields:
                candidates[index] = list(dict.fromkeys(fields))

        # Clear headings go first. A heading that several fields accept then takes a free one.
        column_of: dict[str, int] = {}
        for index in sorted(candidates, key=lambda index: len(candidates[index])):
            free = [field for field in candidates[index] if field not in column_of]
            if not free:
                field = candidates[index][0]
                first, second = header[column_of[field]], header[index]
                raise UserError(f"both '{first}' and '{second}' could be the {field}; rename one")
            column_of[free[0]] = index
        return {index: field for field, index in column_of.items()}


def language_headings(code: str, other_code: str) -> list[str]:
    """Return the headings that name a language: its code and its name.

    `zh` and "Chinese" also name `zh-cn`, unless the other language of the pair is Chinese too.
    """
    codes = [code]
    short_code = code.partition("-")[0]
    if short_code != other_code.partition("-")[0]:
        codes.append(short_code)
    names = [language(each).name for each in codes]
    return codes + names


def _any_of(fields: Sequence[str]) -> str:
    return " or ".join(f"'{field}'" for field in fields)


def _spelling(heading: str) -> str:
    """Return a heading without its case, width, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", plain(heading).casefold())
