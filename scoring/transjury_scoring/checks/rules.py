"""What the checker is told: the languages, the format and the differences to allow."""

from dataclasses import dataclass

from transjury_scoring.checks.habits import Habits
from transjury_scoring.documents import MYST, Block, Format
from transjury_scoring.finding import Kind
from transjury_scoring.languages import Language

# Translation tools put this mark on a line of code that they add for one language.
LOCALISED_MARK = "# i18n"


@dataclass(frozen=True)
class Rules:
    source: Language
    target: Language
    allow_code: tuple[str, ...] = ()  # a line of code that contains one of these may differ
    allow_links: tuple[str, ...] = ()  # and so may a link
    ignore: tuple[Kind, ...] = ()  # kinds of finding to leave out
    format: Format = MYST
    plural_sources: tuple[Block, ...] = ()  # if the text is one form of a plural
    habits: Habits | None = None  # of the catalogue that the text stands in

    def allows_code(self, line: str) -> bool:
        return any(piece in line for piece in self.allow_code)

    def allows_link(self, *addresses: str) -> bool:
        """Say whether any of these addresses may be localised."""
        joined = "\n".join(addresses)
        return any(piece in joined for piece in self.allow_links)
