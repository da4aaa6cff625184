"""Comparing what the soak's users were owed with what they got. Every count should be 0."""

import re
from collections import Counter, defaultdict

from benchmarks.soak_ballots import BallotSenders
from benchmarks.soak_github import Actions
from benchmarks.soak_users import Users
from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.state import ACTIONS, Issue
from tests.rigs.model_server import ModelServer
from transjury.store import Store

_MARKER = re.compile(r"<!-- transjury (\w+) (\S+)")


def audit_votes(users: Users, store: Store) -> dict[str, int]:
    clicks = [vote for vote in store.judgments if vote.via != "ballot"]
    stored = Counter((vote.issue, vote.voter.id, vote.winner) for vote in clicks)
    cast = Counter((issue, voter, winner) for (issue, voter), winner in users.votes.items())
    return {
        "votes lost": (cast - stored).total(),
        "votes doubled or invented": (stored - cast).total(),
    }


def audit_ballots(github: LoopbackGitHub, senders: BallotSenders, store: Store) -> dict[str, int]:
    votes = [vote for vote in store.judgments if vote.via == "ballot"]
    votes += [held.judgment for held in store.held_votes]
    stored = Counter((vote.pair, vote.voter.id, vote.winner) for vote in votes)
    sent = Counter((pair, voter, winner) for (pair, voter), winner in senders.answers.items())

    replies = Counter()
    for comment in github.comments():
        marker = _MARKER.match(comment.body) if comment.user == ACTIONS else None
        if marker:
            kind, key = marker.groups()
            replies[kind, key.rpartition("-")[0]] += 1  # the key ends in the ballot's version
    owed = []
    for post in senders.posts:
        is_issue = isinstance(post, Issue)
        owed.append(("ballot", f"issue-{post.number}") if is_issue else ("reply", str(post.id)))
    return {
        "ballot answers lost": (sent - stored).total(),
        "ballot answers doubled or invented": (stored - sent).total(),
        "ballots without exactly one reply": sum(replies[post] != 1 for post in owed),
        "ballots left open": sum(isinstance(post, Issue) and post.open for post in senders.posts),
    }


def audit_posts(github: LoopbackGitHub, users: Users) -> dict[str, int]:
    posts = _count_posts(github)
    owed = [(comment.issue, "reply", str(comment.id)) for comment in users.asked]
    owed += [(comment.issue, "status", str(comment.id)) for comment in users.paid_and_not_deleted]
    owed += [(form.number, "entry", "-") for form in users.forms if form.open]
    return {
        "duplicate posts": posts.total() - len(posts),
        "posts missing": sum(post not in posts for post in owed),
        "writes past GitHub's limits": sum(call.status == 403 for call in github.writes),
    }


def audit_commands(github: LoopbackGitHub, users: Users, store: Store) -> dict[str, int]:
    asked_for = {str(comment.id) for comment in users.paid}
    commits = Counter(github.git("log", "--format=%s", "main").splitlines())
    run_twice = [name for name in asked_for if commits[f"Report on request {name}: done"] > 1]

    never_ended = 0
    for comment in users.paid_and_not_deleted:
        report = store.latest_report(str(comment.id))
        if report is None or report.state not in ("done", "cancelled"):
            never_ended += 1

    stopped = {str(comment.id) for comment in users.stopped}
    stopped |= {report.request for report in store.reports if report.job in github.conclusions}
    return {
        "commands run twice": len(run_twice),
        "commands never ended": never_ended,
        "commands cancelled by nobody": len(set(store.cancellations.names()) - stopped),
        "commands run for outsiders": len(set(store.requests.names()) - asked_for),
    }


def count_repeated_calls(models: ModelServer, runs: Actions) -> tuple[int, int]:
    """Count the calls that were paid for again: after their run died, and after it ended well."""
    payers = defaultdict(list)
    for asked in models.billed:
        run = asked.headers["authorization"].rpartition("-")[2]
        payers[asked.system, asked.text].append(run)
    after_death = after_success = 0
    for names in payers.values():
        for name in names[:-1]:
            if runs.exits[name] == 0:
                after_success += 1
            else:
                after_death += 1
    return after_death, after_success


def _count_posts(github: LoopbackGitHub) -> Counter:
    """Count the bot's posts by their issue (0 for an issue itself) and their marker."""
    placed = [(0, issue) for issue in github.issues.values()]
    placed += [(comment.issue, comment) for comment in github.comments()]
    posts = Counter()
    for issue_number, post in placed:
        marker = _MARKER.match(post.body) if post.user == ACTIONS else None
        if marker:
            posts[issue_number, *marker.groups()] += 1
    # The bot closes the pull request of a form that became invalid, and may then open another.
    posts.update(pull.head for pull in github.pulls() if pull.reason != "not_planned")
    return posts
