"""`import votes`: a sheet of votes that people cast elsewhere."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple, cast, get_args

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import Item
from transjury.analysis.progress import Progress, silent
from transjury.dataset.importers.columns import Columns
from transjury.dataset.importers.rated_texts import ENTRY_HEADINGS, RatedTexts
from transjury.dataset.importers.sheet import Row, Sheet
from transjury.parsing.votes import MAX_NOTE_LENGTH
from transjury.parsing.words import choose
from transjury.records.base import Person, digest
from transjury.records.decks import pair_key
from transjury.records.errors import UserError
from transjury.records.judgments import Judgment, Side, Winner
from transjury_scoring.text import composed

_LONGEST_NAME = 100
_HEADINGS = {
    "entry": ENTRY_HEADINGS,
    "system_a": ["system a", "model a"],
    "system_b": ["system b", "model b"],
    # `transjury pairs` names no system, so a vote may give the two texts instead.
    "a": ["a", "text a"],
    "b": ["b", "text b"],
    "winner": ["winner", "vote", "choice"],
    "voter": ["voter", "rater", "annotator"],
    "note": ["note", "notes", "comment"],
}
_REQUIRED = [["entry"], ["system_a", "a"], ["system_b", "b"], ["winner"]]


class SheetOfVotes(NamedTuple):
    """The votes of a sheet, and plain sentences about what was left out."""

    judgments: list[Judgment]
    notes: list[str]


def named_voter(name: str) -> Person:
    """Return the person that an import names. They have no account id."""
    if len(name) > _LONGEST_NAME or "\n" in name:
        raise UserError(f"a voter's name is one line of at most {_LONGEST_NAME} characters")
    # Names that look the same are one person, however their accents and spaces were typed.
    login = " ".join(composed(name).split())
    return Person(login=login.removeprefix("@"))


def read_votes(
    corpus: Corpus, path: Path, now: datetime, *, voter: str = "", progress: Progress = silent
) -> SheetOfVotes:
    """Read every row as a vote on two texts, or raise one error for all the bad rows.

    `voter` is the name for rows that give none. Nothing is stored.
    """
    reader = _VoteReader(RatedTexts(corpus), voter.strip(), now)
    sheet = Sheet(path, Columns(_HEADINGS, _REQUIRED))
    rows = sheet.read(reader.read_row, progress)
    judgments = [judgment for judgment in rows if judgment is not None]
    notes = sheet.notes()
    if reader.unanswered:
        notes.append(f"Rows with no winner, which were left out: {reader.unanswered:,}.")
    if reader.needless:
        notes.append(
            f"Rows left out because they need no vote: {reader.needless:,}. "
            "Equal texts count as a tie, and a failed answer as a loss."
        )
    return SheetOfVotes(judgments, notes)


class _VoteReader:
    """Turns rows into judgments, and counts the rows that give none."""

    def __init__(self, texts: RatedTexts, default_voter: str, now: datetime) -> None:
        self.unanswered = 0
        self.needless = 0
        self._texts = texts
        self._default_voter = default_voter
        self._now = now

    def read_row(self, row: Row, line: int) -> Judgment | None:
        if not row["winner"]:
            self.unanswered += 1
            return None
        winner = cast(Winner, choose(row["winner"], get_args(Winner), "winner"))
        voter = self._voter(row)
        if len(row["note"]) > MAX_NOTE_LENGTH:
            raise UserError(f"a note can be at most {MAX_NOTE_LENGTH:,} characters long")
        item = self._item(row["entry"])
        a = self._text(item, row, "a")
        b = self._text(item, row, "b")
        if a is None or b is None or composed(a) == composed(b):
            self.needless += 1
            return None
        source_digest = item.entry.source_digest
        return Judgment(
            pair=pair_key(item.id, source_digest, digest(a), digest(b)),
            entry=item.id,
            source_digest=source_digest,
            a=Side(text=a),
            b=Side(text=b),
            winner=winner,
            voter=voter,
            at=self._now,
            via="import",
            note=row["note"],
        )

    def _voter(self, row: Row) -> Person:
        name = (row["voter"] or self._default_voter).removeprefix("@")
        if not name:
            raise UserError("it names no voter; add a 'voter' column, or pass --voter NAME")
        return named_voter(name)

    def _item(self, typed: str) -> Item:
        items = self._texts.items(typed)
        if len(items) != 1:
            raise UserError(
                f"{typed[:80]} is a document, and a vote is on one passage; "
                "'transjury pairs' gives the ids of passages"
            )
        return items[0]

    def _text(self, item: Item, row: Row, side: str) -> str | None:
        """Return the text on one side of a vote, or None if its system failed on the item."""
        if row[f"system_{side}"] or not row[side]:
            return self._texts.text(item, row[f"system_{side}"])
        for text in item.texts.values():
            if composed(text).strip() == composed(row[side]).strip():
                return text
        raise UserError(f"no system wrote the text in column '{side}' for {item.id}")
