"""Counting a file that somebody saved from the voting page."""

from datetime import datetime
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.parsing.ballots import find_ballots, has_ballot
from transjury.records.admission import is_listed
from transjury.records.ballots import Receipt
from transjury.records.base import Person, digest
from transjury.records.errors import UserError
from transjury.reports import phrase
from transjury.store.files import read_text
from transjury.voting.ballots import BallotBox, SentBallots

_START_BYTES = 100_000  # a ballot starts within these, even in a saved mail


def is_saved_ballot(path: Path) -> bool:
    """Return whether a file holds a ballot, and so is no table of votes."""
    with path.open(encoding="utf-8", errors="ignore") as file:
        # Without its NULs, UTF-16 is recognised too, and reading it then names the problem.
        return has_ballot(file.read(_START_BYTES).replace("\0", ""))


def import_ballots(corpus: Corpus, path: Path, voter: Person, now: datetime) -> Receipt:
    """Store the file's new answers as this person's. A damaged file is refused whole."""
    found = find_ballots(read_text(path))
    if found.damaged:
        raise UserError(phrase("ballots.damaged", file=path, cut="cut" in found.damaged))
    if is_listed(voter, corpus.config.voting.excluded):
        raise UserError(phrase("ballots.excluded", voter=voter.login))
    for ballot in found.whole:
        if corpus.store.deck(ballot.deck) is None:
            raise UserError(phrase("ballots.unknown_deck", file=path, deck=ballot.deck))
    name = "file-" + digest(voter.key, now.isoformat(), repr(found.whole))
    return BallotBox(corpus).add(SentBallots(name, found.whole, voter, now))


def describe(receipt: Receipt) -> list[str]:
    """Return a sentence for each kind of answer that did not become a vote that counts."""
    sentences = []
    if receipt.checks:
        sentences.append(phrase("ballots.checks", count=len(receipt.checks)))
    if receipt.outdated:
        sentences.append(phrase("ballots.outdated", count=receipt.outdated))
    for reason, count in receipt.left_out.items():
        sentences.append(phrase(f"ballots.{reason}", count=count))
    return sentences
