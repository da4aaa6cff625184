"""Counting ballots: which answers are new votes, which are checks, and which are left out."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import find_texts
from transjury.analysis.items import find_entry
from transjury.parsing.ballots import Answer, Ballot
from transjury.records.ballots import CheckAnswer, LeftOut, Receipt, TakenAnswers
from transjury.records.base import Person
from transjury.records.decks import Deck, DeckPair
from transjury.records.entries import document_id
from transjury.records.judgments import HeldVote, Judgment
from transjury.voting.judgments import make_side

ANSWERS_A_DAY = 500  # for each account; that is more than an hour of steady voting


class SentBallots(NamedTuple):
    """The ballots in one post or file. `id` is the name under which their facts are stored.

    `held_at_days` is the account's age if its votes are to be held, and otherwise None.
    A file has no `issue`, and no daily limit, because a maintainer imports it.
    """

    id: str
    ballots: list[Ballot]
    voter: Person
    at: datetime
    issue: int | None = None
    held_at_days: int | None = None


class Count(NamedTuple):
    receipt: Receipt
    judgments: list[Judgment]


class BallotBox:
    """Counts ballots one after another, and remembers what each has stored."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._deck = cache(corpus.store.deck)
        self._texts: dict[str, dict[str, str]] = {}  # by deck
        self._receipts: dict[str, list[Receipt]] = defaultdict(list)  # by voter
        self._senders: dict[tuple[str, str, int], str] = {}  # by deck, browser and pair number
        self._counted: dict[str, list[Judgment]] = defaultdict(list)  # by voter
        self._held: dict[str, list[Judgment]] = defaultdict(list)
        for receipt in corpus.store.receipts:
            self._remember(receipt)
        for vote in corpus.judgments:
            self._counted[vote.voter.key].append(vote)
        for held in corpus.store.held_votes:
            self._held[held.judgment.voter.key].append(held.judgment)

    def add(self, sent: SentBallots) -> Receipt:
        """Store the answers that are new. If there is none, not even the receipt is stored."""
        receipt, judgments = self.count(sent)
        if not receipt.taken:
            return receipt
        store = self._corpus.store
        if judgments and sent.held_at_days is not None:
            held = [HeldVote(judgment=one, account_days=sent.held_at_days) for one in judgments]
            store.held_votes.add(f"ballot-{sent.id}", held)
            self._held[sent.voter.key] += judgments
        elif judgments:
            store.judgments.add(f"ballot-{sent.id}", judgments)
            self._counted[sent.voter.key] += judgments
        store.receipts.add(sent.id, [receipt])
        self._remember(receipt)
        return receipt

    def count(self, sent: SentBallots) -> Count:
        """Return what `add` would store, and store nothing."""
        answered = self._answered_keys(sent)
        room = self._room_today(sent)
        left_out: Counter[LeftOut] = Counter()
        taken = []
        checks: list[CheckAnswer] = []
        judgments: list[Judgment] = []
        for ballot in sent.ballots:
            deck = self._deck(ballot.deck)
            if deck is None:
                left_out["unknown_deck"] += len(ballot.answers)
                continue
            numbers = []
            for answer in ballot.answers:
                reason = self._reason_to_leave_out(sent, ballot, deck, answer, answered)
                if reason is None and len(checks) + len(judgments) >= room:
                    reason = "over_limit"
                if reason:
                    left_out[reason] += 1
                    continue
                pair = deck.pairs[answer.number]
                answered.add(pair.key)
                numbers.append(answer.number)
                if pair.plain_winner:
                    checks.append(_check_answer(pair, answer))
                else:
                    judgments.append(self._judgment(sent, deck, answer))
            if numbers:
                numbered = TakenAnswers(
                    deck=deck.id, browser=ballot.browser, numbers=tuple(numbers)
                )
                taken.append(numbered)
        receipt = Receipt(
            id=sent.id,
            voter=sent.voter,
            at=sent.at,
            taken=tuple(taken),
            checks=tuple(checks),
            left_out=dict(left_out),
            outdated=sum(self._is_outdated(judgment) for judgment in judgments),
            held=sent.held_at_days is not None,
            issue=sent.issue,
        )
        return Count(receipt, judgments)

    def _reason_to_leave_out(
        self, sent: SentBallots, ballot: Ballot, deck: Deck, answer: Answer, answered: set[str]
    ) -> LeftOut | None:
        if answer.number >= len(deck.pairs):
            return "unknown_pair"
        sender = self._senders.get((deck.id, ballot.browser, answer.number))
        if sender not in (None, sent.voter.key):
            return "forwarded"
        pair = deck.pairs[answer.number]
        if pair.key in answered:
            return "repeated"
        texts = self._texts_of(deck)
        if pair.a not in texts or pair.b not in texts:
            return "unknown_pair"  # somebody has deleted the outputs
        return None

    def _answered_keys(self, sent: SentBallots) -> set[str]:
        """Return the keys of the pairs that the sender has answered, in whichever way."""
        voter = sent.voter.key
        votes = self._counted[voter]
        # Someone whose votes were held, and who may vote now, can send them again.
        if sent.held_at_days is not None:
            votes = votes + self._held[voter]
        keys = {vote.texts_key for vote in votes}
        for receipt in self._receipts[voter]:
            keys.update(check.pair for check in receipt.checks)
        return keys

    def _room_today(self, sent: SentBallots) -> float:
        """Return how many more answers the sender may store on the day of this post."""
        if sent.issue is None:
            return float("inf")
        day = sent.at.astimezone(UTC).date()
        used = 0
        for receipt in self._receipts[sent.voter.key]:
            if receipt.at.astimezone(UTC).date() == day:
                used += receipt.answers_taken
        return ANSWERS_A_DAY - used

    def _judgment(self, sent: SentBallots, deck: Deck, answer: Answer) -> Judgment:
        """Return a vote with its sides as the voter saw them."""
        pair = deck.pairs[answer.number]
        texts = self._texts_of(deck)
        a, b = (pair.b, pair.a) if answer.swapped else (pair.a, pair.b)
        entry = find_entry(self._corpus, pair.entry)
        return Judgment(
            pair=pair.key,
            entry=pair.entry,
            source_digest=pair.source,
            a=make_side(entry, texts[a]),
            b=make_side(entry, texts[b]),
            winner=answer.winner,
            voter=sent.voter,
            at=sent.at,
            via="ballot",
            note=answer.note,
            issue=sent.issue,
            seconds=answer.seconds,
        )

    def _is_outdated(self, vote: Judgment) -> bool:
        if document_id(vote.entry) != vote.entry:
            return False  # a vote on a passage keeps its meaning when the document changes
        entry = self._corpus.entries.get(vote.entry)
        return entry is None or entry.source_digest != vote.source_digest

    def _texts_of(self, deck: Deck) -> dict[str, str]:
        if deck.id not in self._texts:
            self._texts[deck.id] = find_texts(self._corpus, deck.pairs)
        return self._texts[deck.id]

    def _remember(self, receipt: Receipt) -> None:
        self._receipts[receipt.voter.key].append(receipt)
        for taken in receipt.taken:
            for number in taken.numbers:
                self._senders[taken.deck, taken.browser, number] = receipt.voter.key


def _check_answer(pair: DeckPair, answer: Answer) -> CheckAnswer:
    if answer.winner == "neither":
        return CheckAnswer(pair=pair.key)  # the better text may have faults too
    right = pair.plain_winner
    if answer.swapped:
        right = "b" if right == "a" else "a"
    return CheckAnswer(pair=pair.key, passed=answer.winner == right)
