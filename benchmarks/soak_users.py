"""The soak's scripted users, who remember what they are owed."""

import random
from contextlib import suppress

from benchmarks.soak_ballots import BallotSenders
from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.seed import term_form
from tests.rigs.github.state import Comment, Issue
from transjury.git import GitError
from transjury.parsing.votes import VOTE_REACTIONS

_OPEN_COMMANDS = ("/help", "/stats", "/pairs n=2", "/translate n=1", "/benchmark model=claude")


class Users:
    def __init__(self, github: LoopbackGitHub, rng: random.Random, prompts: list[str]) -> None:
        self._github, self._rng, self._prompts = github, rng, list(prompts)
        self._maintainer = github.user("maintainer", "admin")
        self._people = [github.user(f"person{number}") for number in range(40)]
        self._desk = github.open_issue(self._maintainer, "Commands")
        self.senders = BallotSenders(github, rng, self._desk)
        self.votes: dict[tuple[int, int], str] = {}  # (issue, voter): winner
        self.asked: list[Comment] = []
        self.paid: list[Comment] = []
        self.stopped: list[Comment] = []  # paid commands that were cancelled or deleted
        self.forms: list[Issue] = []

    @property
    def paid_and_not_deleted(self) -> list[Comment]:
        issues = self._github.issues
        return [command for command in self.paid if command in issues[command.issue].comments]

    def act(self) -> None:
        """Do one thing. An action that is not possible now is drawn again."""
        weights = {
            self._vote: 50,
            self.senders.send: 12,
            self._ask: 11,
            self._send_form: 8,
            self._edit_form: 4,
            self._merge: 4,
            self._edit_command: 3,
            self._tally: 3,
            self._benchmark: 3,
            self._stop_run: 1,
            self._close_pair: 2,
        }
        done = not self.paid and self._benchmark()  # even the shortest soak has a paid command
        if not done and not self.senders.answers:
            done = self.senders.send()  # and a ballot
        while not done:
            done = self._rng.choices(list(weights), list(weights.values()))[0]()

    def _vote(self) -> bool:
        github, rng = self._github, self._rng
        with github.lock:  # so that the pair is still blind when the vote lands
            voter, pair = rng.choice(self._people), self._blind_pair()
            if pair is None or (pair.number, voter.id) in self.votes:
                return False
            emoji, winner = rng.choice(list(VOTE_REACTIONS.items()))
            way = rng.random()  # some vote in both ways
            if way < 0.8:
                github.react(voter, pair, emoji)
            if way > 0.7:
                github.comment(voter, pair, f"/vote {winner}")
            self.votes[pair.number, voter.id] = winner
            return True

    def _ask(self) -> bool:
        person, words = self._rng.choice(self._people), self._rng.choice(_OPEN_COMMANDS)
        self.asked.append(self._github.comment(person, self._desk, words))
        return True

    def _benchmark(self) -> bool:
        if not self._prompts:
            return False
        words = f"/benchmark model=claude prompt={self._prompts.pop()} n=4"
        issue = self._github.open_issue(self._maintainer, "A run")
        self.paid.append(self._github.comment(self._maintainer, issue, words))
        return True

    def _stop_run(self) -> bool:
        command = self.paid[-1]
        if command in self.stopped:
            return False
        self.stopped.append(command)
        if self._rng.random() < 0.5:
            self._github.delete_comment(command)
        else:
            issue = self._github.issues[command.issue]
            self.asked.append(self._github.comment(self._maintainer, issue, "/cancel"))
        return True

    def _edit_command(self) -> bool:
        paid = [command for command in self.paid if command not in self.stopped]
        earlier = paid + self.asked[-3:]
        if not earlier:
            return False
        comment = self._rng.choice(earlier)
        self._github.edit_comment(comment.user, comment, comment.body + "\n\nThanks!")
        return True

    def _send_form(self) -> bool:
        person, body = self._rng.choice(self._people), self._form(len(self.forms))
        self.forms.append(self._github.open_issue(person, "A term", body))
        return True

    def _edit_form(self) -> bool:
        waiting = [number for number, form in enumerate(self.forms) if form.open]
        if waiting:
            number = self._rng.choice(waiting)
            self._github.edit(self.forms[number], body=self._form(number))
        return bool(waiting)

    def _merge(self) -> bool:
        pulls = [pull for pull in self._github.pulls() if pull.open]
        if pulls:
            with suppress(GitError):  # the bot pushed first
                self._github.merge(self._rng.choice(pulls))
                return True
        return False

    def _tally(self) -> bool:
        pair = self._blind_pair()
        if pair:
            self._github.comment(self._maintainer, pair, "/tally")
        return bool(pair)

    def _close_pair(self) -> bool:
        pair = self._blind_pair()
        if pair:
            self._github.edit(pair, open=False)
        return bool(pair)

    def _form(self, number: int) -> str:
        return term_form(f"ratio {number}", self._rng.choice(("比率", "比例", "比值", "")))

    def _blind_pair(self) -> Issue | None:
        blind = [pair for pair in self._github.labelled("vote") if not _is_revealed(pair)]
        return self._rng.choice(blind) if blind else None


def _is_revealed(pair: Issue) -> bool:
    return any(comment.body.startswith("<!-- transjury reveal") for comment in pair.comments)
