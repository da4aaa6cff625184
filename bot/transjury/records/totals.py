"""Figures that take every output to work out, and that no vote changes."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cost:
    """The dollars to translate some entries once, with direct calls. None means unknown.

    `covers` names those entries, as in "all 40 paragraphs". `sample` is the number of priced
    outputs that the figure rests on.
    """

    dollars: float | None
    covers: str
    sample: int


@dataclass(frozen=True)
class Prices:
    """Every system's cost for the same entries. `covers` names those entries."""

    covers: str
    by_system: dict[str, Cost]


@dataclass(frozen=True)
class PriceList:
    """The prices for each entry type, and for all the types that have a price."""

    by_type: dict[str, Prices]
    total: Prices


@dataclass
class OutputTotals:
    """Each part is filled in when it is first needed. A pass leaves them for the next pass.

    `systems_run` goes through the entries in order. It holds the number of systems that were run
    on an entry, and how many entries in a row have that number.
    """

    basis: str = ""  # a digest of the committed files that the figures were made from
    systems_run: list[tuple[int | None, int]] = field(default_factory=list)
    price_lists: dict[str, PriceList] = field(default_factory=dict)  # by the filter of entries
