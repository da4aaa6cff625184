"""What is known about each voter besides their votes: check pairs, and speed."""

from collections import Counter

from transjury.analysis.corpus import Corpus
from transjury.records.base import Person
from transjury.records.judgments import Judgment
from transjury_scoring.ratings.voters import Conduct

# Nobody compares two texts in less than this, plus a second for so many characters of them.
LEAST_SECONDS = 1
CHARACTERS_A_SECOND = 400


def conduct_of(corpus: Corpus, voters: list[Person]) -> list[Conduct]:
    """Return each of these people's conduct."""
    timed: Counter[str] = Counter()
    hasty: Counter[str] = Counter()
    for vote in corpus.judgments:
        if vote.seconds is not None:
            timed[vote.voter.key] += 1
            hasty[vote.voter.key] += vote.seconds < _least_seconds(vote)

    checks = check_results(corpus)
    conduct = []
    for person in voters:
        passed, failed = checks.get(person.key, (0, 0))
        conduct.append(Conduct(passed, failed, timed[person.key], hasty[person.key]))
    return conduct


def check_results(corpus: Corpus) -> dict[str, tuple[int, int]]:
    """Return how many check pairs each voter passed and failed, by the voter's key."""
    passed: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    for receipt in corpus.store.receipts:
        for check in receipt.checks:
            passed[receipt.voter.key] += check.passed is True
            failed[receipt.voter.key] += check.passed is False
    return {voter: (passed[voter], failed[voter]) for voter in passed}


def held_counts(corpus: Corpus) -> Counter[Person]:
    """Return how many votes of each person are stored, and do not count for now."""
    counted = {(vote.texts_key, vote.voter.key) for vote in corpus.judgments}
    held: Counter[Person] = Counter()
    for one in corpus.store.held_votes:
        vote = one.judgment
        if (vote.texts_key, vote.voter.key) not in counted:
            held[vote.voter] += 1
    return held


def _least_seconds(vote: Judgment) -> float:
    characters = len(vote.a.text or "") + len(vote.b.text or "")
    return LEAST_SECONDS + characters // CHARACTERS_A_SECOND
