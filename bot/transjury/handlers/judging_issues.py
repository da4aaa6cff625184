"""The judging issue of each open pair: finding it, and telling what state it is in."""

from datetime import datetime

from transjury.analysis.items import find_entry, find_item
from transjury.analysis.question import current_comparison, question_of, systems_in_question
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker, marker_of
from transjury.parsing.votes import Vote, count_votes
from transjury.records.issues import Issue
from transjury.records.judgments import Judgment, Pair
from transjury.voting.judgments import make_judgment

TITLE_START = "A or B?"


def pair_at(sync_pass: SyncPass, number: int) -> Pair | None:
    """Return the open pair that the issue with this number shows, if any."""
    for pair in sync_pass.corpus.open_pairs:
        if issue_number(sync_pass, pair) == number:
            return pair
    issue = sync_pass.issues.open.get(number)
    marker = marker_of(issue) if issue else None
    if marker and marker.kind == "pair":
        sync_pass.store.pairs.get(marker.key)  # if its file is damaged, this raises
    return None


def issue_number(sync_pass: SyncPass, pair: Pair) -> int | None:
    """Return the number of a pair's issue, even if the pass that opened it did not record it."""
    if pair.issue is not None:
        return pair.issue
    issue = Marker("pair", pair.id).find(sync_pass.issues.open.values())
    return issue.number if issue else None


def issue_of(sync_pass: SyncPass, pair: Pair) -> Issue | None:
    """Return a pair's issue, or None if it is not open yet or was deleted."""
    number = issue_number(sync_pass, pair)
    return sync_pass.issues.get(number) if number else None


def eligible_votes(sync_pass: SyncPass, issue: Issue, until: datetime | None = None) -> list[Vote]:
    """Return the issue's votes from people who may vote, oldest first."""
    voters = sync_pass.permissions.voters
    return [vote for vote in count_votes(issue, until) if voters.may_vote(vote.voter)]


def as_judgments(sync_pass: SyncPass, pair: Pair, votes: list[Vote]) -> list[Judgment]:
    """Turn the votes on a pair's issue into the records to store."""
    judgments = []
    for vote in votes:
        judgment = make_judgment(
            pair,
            find_entry(sync_pass.corpus, pair.entry),
            vote.choice,
            voter=vote.voter.person,
            at=vote.at,
            via=vote.via,
            issue=issue_number(sync_pass, pair),
        )
        judgments.append(judgment)
    return judgments


def is_counted(sync_pass: SyncPass, pair: Pair) -> bool:
    """Return whether the pair's votes have been committed."""
    return pair.id in sync_pass.store.judgments


def uncounted_pairs(sync_pass: SyncPass) -> list[Pair]:
    return [pair for pair in sync_pass.corpus.open_pairs if not is_counted(sync_pass, pair)]


def is_outdated(sync_pass: SyncPass, pair: Pair) -> bool:
    """Return whether the pair's entry or passage was edited or removed."""
    if not sync_pass.facts_changed:
        return False  # an earlier pass has checked, and reading all entries takes time
    entry = find_entry(sync_pass.corpus, pair.entry)
    return entry is None or entry.deleted or entry.source != pair.source


def is_off_question(sync_pass: SyncPass, pair: Pair) -> bool:
    """Return whether a comparison has been asked for since, to which this pair adds nothing."""
    if not sync_pass.facts_changed or pair.asked_by is not None:
        return False
    corpus = sync_pass.corpus
    comparison = current_comparison(corpus)
    if comparison is None or comparison.at <= pair.created:
        return False
    question = question_of(comparison)
    item = find_item(corpus, pair.entry)
    if item is None or not question.entry_filter.select([item.entry]):
        return True
    texts = {item.texts.get(system) for system in systems_in_question(corpus, question)}
    return not {pair.a, pair.b} <= texts


def was_ended_early(sync_pass: SyncPass, pair: Pair, issue: Issue) -> bool:
    """Return whether a person ended the voting, by changing the issue, entry or question."""
    if not issue.open or issue.locked:
        return True
    body_was_overwritten = Marker("pair", pair.id).line not in issue.body
    return body_was_overwritten or is_outdated(sync_pass, pair) or is_off_question(sync_pass, pair)


def is_over(sync_pass: SyncPass, pair: Pair) -> bool:
    """Return whether a pair that has had an issue takes no more votes."""
    issue = issue_of(sync_pass, pair)
    if issue is None or is_counted(sync_pass, pair) or was_ended_early(sync_pass, pair, issue):
        return True
    return Marker("reveal", pair.id).find(issue.comments) is not None


def is_open_to_votes(sync_pass: SyncPass, pair: Pair) -> bool:
    """Return whether to send voters to this pair. If its issue cannot be read, do not."""
    with sync_pass.isolate(f"Votes on #{pair.issue}"):
        return pair.issue is not None and not is_over(sync_pass, pair)
    return False


def pairs_in_quota(sync_pass: SyncPass) -> list[Pair]:
    """Return the pairs that count towards `voting.open_pairs`.

    A pair that has its votes is left out, so that a new pair opens in its place at once. It stays
    open a while longer, for corrections or for a second voter.
    """
    pairs = uncounted_pairs(sync_pass)
    return [pair for pair in pairs if not _has_its_votes(sync_pass, pair)]


def _has_its_votes(sync_pass: SyncPass, pair: Pair) -> bool:
    issue = sync_pass.issues.open.get(pair.issue) if pair.issue else None
    if issue is None:
        return False
    votes = []
    with sync_pass.isolate(f"Votes on #{pair.issue}"):
        votes = eligible_votes(sync_pass, issue)
    return len(votes) >= sync_pass.corpus.config.voting.votes_per_pair
