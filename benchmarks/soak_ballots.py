"""The soak's users of the voting page, who remember each answer that they have sent."""

import random
from datetime import timedelta

from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.state import Comment, Issue
from transjury.parsing.ballots import ISSUE_TITLE, Answer, Ballot, write_ballot
from transjury.records.decks import Deck

_WINNERS = ("a", "b", "tie", "neither")


class BallotSenders:
    """They send ballots whole, cut short, again, late, and after somebody else.

    Some have young accounts. None of them votes in a judging issue.
    """

    def __init__(self, github: LoopbackGitHub, rng: random.Random, desk: Issue) -> None:
        self._github = github
        self._rng = rng
        self._desk = desk
        self._people = [github.user(f"voter{number}") for number in range(10)]
        self._people += [github.user(f"student{number}", days_old=0) for number in range(2)]
        self._whole: list[Issue | Comment] = []
        self.answers: dict[tuple[str, int], str] = {}  # (pair, voter): winner
        self.posts: list[Issue | Comment] = []

    def send(self) -> bool:
        """Send a ballot. Return False if there is no deck yet."""
        deck = self._any_deck()
        if deck is None:
            return False
        rng = self._rng
        person = rng.choice(self._people)
        way = rng.random()
        # Whoever forwards a ballot does so some minutes after it was first sent.
        before = self._github.now() - timedelta(minutes=5)
        earlier = [post for post in self._whole if post.created < before]
        if way < 0.25 and earlier:
            first = rng.choice(earlier)
            self._post(rng.choice((first.user, person)), first.body)
        elif way < 0.35:
            self._post(person, self._fill_in(deck, person, remember=False)[:-9])
        else:
            line = self._fill_in(deck, person, remember=True)
            self._whole.append(self._post(person, f"> {line[:40]}\r\n> {line[40:]}"))
        return True

    def _fill_in(self, deck: Deck, person, *, remember: bool) -> str:
        """Return a ballot on pairs that this person has not answered."""
        unanswered = []
        for number, pair in enumerate(deck.pairs):
            if pair.plain_winner is None and (pair.key, person.id) not in self.answers:
                unanswered.append(number)
        answers = []
        for number in self._rng.sample(unanswered, min(5, len(unanswered))):
            winner = self._rng.choice(_WINNERS)
            answers.append(Answer(number, winner, seconds=10))
            if remember:
                self.answers[deck.pairs[number].key, person.id] = winner
        return write_ballot(Ballot(deck.id, f"{person.id:08}", tuple(answers)))

    def _post(self, person, body: str) -> Issue | Comment:
        if self._rng.random() < 0.6:
            post = self._github.open_issue(person, ISSUE_TITLE, body)
            if post.number % 3 == 0:
                self._github.edit(post, open=False)  # people often close their own issue
        else:
            post = self._github.comment(person, self._desk, body)
        self.posts.append(post)
        return post

    def _any_deck(self) -> Deck | None:
        """Return one of the committed decks, which may have been replaced long ago."""
        paths = self._github.git("ls-tree", "--name-only", "main", "results/decks/").split()
        if not paths:
            return None
        return Deck.model_validate_json(self._github.git("show", f"main:{self._rng.choice(paths)}"))
