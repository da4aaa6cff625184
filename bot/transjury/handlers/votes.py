"""Committing the votes on judging issues, and answering `/vote` and `/tally`."""

import re

from transjury.handlers.judging_issues import (
    as_judgments,
    eligible_votes,
    is_counted,
    issue_of,
    pair_at,
    uncounted_pairs,
    was_ended_early,
)
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.votes import Vote, count_votes, named_issue, parse_vote, votes_meant_here
from transjury.records.errors import UserError
from transjury.records.judgments import Judgment, Pair
from transjury.reports import message, phrase
from transjury.voting.judgments import store_once
from transjury.voting.pairs import count_is_due

_POSTS_FOR_A_COUNTED_PAIR = 2  # its reveal, and the pair that replaces it
_MOST_POSTS_FOR_A_TALLY = 20


def record_votes(sync_pass: SyncPass) -> None:
    """Commit the votes of every pair that has enough, or that can get no more."""
    readable = {pair.id for pair in sync_pass.corpus.open_pairs}
    for name in sync_pass.store.pairs.names():
        if name not in readable:
            with sync_pass.isolate(f"Pair {name}"):
                sync_pass.store.pairs.get(name)  # raises the error that names the damage
    judgments = []
    for pair in uncounted_pairs(sync_pass):
        with sync_pass.isolate(f"Votes on #{pair.issue}"):
            judgments += as_judgments(sync_pass, pair, _due_votes(sync_pass, pair))
    _commit(sync_pass, judgments)


def tally(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Answer `/tally`: count this pair on a judging issue, and elsewhere all that have their votes.

    The reply is empty where a reveal answers the command.
    """
    pair = pair_at(sync_pass, command.comment.issue)
    if pair is None and command.comment.issue in sync_pass.vote_times:
        return ""
    sync_pass.permissions.require_voter(command.author)
    if pair is None:
        return _tally_all(sync_pass, command)
    if not is_counted(sync_pass, pair):
        judgments = as_judgments(sync_pass, pair, _votes_on(sync_pass, pair))
        _commit_on_request(sync_pass, command, judgments)
    if is_counted(sync_pass, pair):
        return ""
    return message("tallied", issues=[], here=True)


def check_vote(sync_pass: SyncPass, command: PostedCommand) -> str | None:
    """Answer `/vote`: say at once why it will not count. A vote that will count gets no reply."""
    pair = pair_at(sync_pass, command.comment.issue)
    choice = parse_vote(command.text)
    meant_for = named_issue(choice)
    if meant_for not in (None, command.comment.issue):
        raise UserError(phrase("refusals.vote_on_another_issue", issue=meant_for))
    if pair is None and _was_counted(sync_pass, command):
        return None
    voters = sync_pass.permissions.voters
    if voters.is_refused(command.author):
        sync_pass.permissions.require_voter(command.author)
    if pair is None:
        raise UserError(phrase("refusals.no_open_pair"))
    if voters.is_held(command.author):
        return message("held", logins=[], voters=voters.description)
    if re.search("[/／]suggest", choice.note):
        return message("suggest_alone")
    on_one_line = re.search("[/／]vote", choice.note) is not None
    if on_one_line or len(votes_meant_here(command.comment)) > 1:
        return message("second_vote", on_one_line=on_one_line)
    return None


def show_how(sync_pass: SyncPass, command: PostedCommand) -> str | None:
    """Answer a comment such as "B" with how to vote, unless its author has cast a real vote."""
    pair = pair_at(sync_pass, command.comment.issue)
    issue = issue_of(sync_pass, pair) if pair else None
    if issue is None:
        return None
    if any(vote.voter.id == command.author.id for vote in count_votes(issue)):
        return None
    return message("vote_format")


def _votes_on(sync_pass: SyncPass, pair: Pair) -> list[Vote]:
    issue = issue_of(sync_pass, pair)
    return eligible_votes(sync_pass, issue) if issue else []


def _due_votes(sync_pass: SyncPass, pair: Pair) -> list[Vote]:
    """Return the pair's votes if it is time to count them, and otherwise none."""
    issue = issue_of(sync_pass, pair)
    if issue is None:
        return []
    votes = eligible_votes(sync_pass, issue)
    if votes and was_ended_early(sync_pass, pair, issue):
        return votes
    times = [vote.at for vote in votes]
    if count_is_due(pair, times, sync_pass.corpus.config.voting, sync_pass.services.now()):
        return votes
    return []


def _tally_all(sync_pass: SyncPass, command: PostedCommand) -> str:
    judgments = []
    for pair in uncounted_pairs(sync_pass):
        with sync_pass.isolate(f"Votes on #{pair.issue}"):
            votes = _votes_on(sync_pass, pair)
            if len(votes) >= pair.votes_wanted:
                judgments += as_judgments(sync_pass, pair, votes)
    _commit_on_request(sync_pass, command, judgments)
    issues = [pair.issue for pair in sync_pass.corpus.open_pairs if is_counted(sync_pass, pair)]
    return message("tallied", issues=issues, here=False)


def _was_counted(sync_pass: SyncPass, command: PostedCommand) -> bool:
    """Return whether this `/vote` is stored. Its pair can close before a pass gets to it."""
    by_voter = sync_pass.vote_times.get(command.comment.issue, {})
    cast = by_voter.get(command.author.id)
    return cast is not None and cast >= command.comment.created


def _commit_on_request(
    sync_pass: SyncPass, command: PostedCommand, judgments: list[Judgment]
) -> None:
    """Commit the judgments, and count the posts that follow against the person who asked."""
    pair_ids = {judgment.pair for judgment in judgments}
    posts = min(_POSTS_FOR_A_COUNTED_PAIR * len(pair_ids), _MOST_POSTS_FOR_A_TALLY)
    sync_pass.permissions.require_posts(command.author, posts)
    _commit(sync_pass, judgments)


def _commit(sync_pass: SyncPass, judgments: list[Judgment]) -> None:
    if judgments:
        sync_pass.publish("Record votes", lambda: store_once(sync_pass.store, judgments))
