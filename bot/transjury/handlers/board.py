"""The issues that the bot keeps up to date, and the replies to `/stats` and `/help`."""

from transjury.analysis.question import current_comparison, question_sentence
from transjury.handlers import posted_review
from transjury.handlers.judging_issues import is_open_to_votes, pair_at, pairs_in_quota
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker
from transjury.records.issues import STATUS_LABEL
from transjury.reports import message

_BOARD_TITLE = "Start here: vote, translate, and see the verdict"
_LEADERS_LISTED = 10
_PAIRS_LISTED = 30


def keep_board(sync_pass: SyncPass) -> None:
    """Open or update the board, the issue at which volunteers start."""
    if not _needs_update(sync_pass, "board"):
        return
    voters = sync_pass.permissions.voters.description
    body = message("board", **_overview(sync_pass), voters=voters)
    _keep_issue(sync_pass, "board", _BOARD_TITLE, body)


def keep_review(sync_pass: SyncPass) -> None:
    """Update the glossary review's issue. It is first opened when there is something to propose."""
    if not _needs_update(sync_pass, "review") or posted_review.can_stand(sync_pass):
        return
    from transjury.glossary.review import review

    proposals = review(sync_pass.corpus)
    if not proposals.is_empty or Marker("review").find(sync_pass.issues.open.values()):
        _keep_issue(sync_pass, "review", "Glossary review", proposals.markdown)
    posted_review.remember(sync_pass, proposals.posted_sources)


def show_stats(sync_pass: SyncPass, command: PostedCommand) -> str | None:
    """Answer `/stats`. On an open pair's issue, the reply names no system."""
    if not sync_pass.permissions.may_cause_posts(command.author):
        return None  # the reply would not be posted, so skip the work
    blind = pair_at(sync_pass, command.comment.issue) is not None
    board = sync_pass.memo.standing_issues.get("board")
    return message("stats", **_overview(sync_pass), blind=blind, board=board)


def show_help(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Answer `/help`."""
    blind = pair_at(sync_pass, command.comment.issue) is not None
    return message("help", url=sync_pass.tracker.url, blind=blind, page=sync_pass.voting_page)


def _overview(sync_pass: SyncPass) -> dict[str, object]:
    """Return the values that the templates of the board and of `/stats` share."""
    from transjury.analysis.coverage import coverage

    corpus = sync_pass.corpus
    pairs = [pair for pair in corpus.open_pairs if is_open_to_votes(sync_pass, pair)]
    needing_votes = {pair.id for pair in pairs_in_quota(sync_pass)}
    pairs.sort(key=lambda pair: pair.id not in needing_votes)
    comparison = current_comparison(corpus)
    return {
        "question": question_sentence(corpus, comparison) if comparison else None,
        "asked_on": comparison.issue if comparison else None,
        "standings": sync_pass.standings,
        "coverage": coverage(corpus),
        "leaders": sync_pass.contributors[:_LEADERS_LISTED],
        "pairs": pairs[:_PAIRS_LISTED],
        "open_pairs": len(pairs),
        "url": sync_pass.tracker.url,
        "page": sync_pass.voting_page,
    }


def _needs_update(sync_pass: SyncPass, kind: str) -> bool:
    number = sync_pass.memo.standing_issues.get(kind)
    was_reopened = number in sync_pass.memo.silenced and number in sync_pass.issues.open
    return sync_pass.facts_changed or was_reopened


def _keep_issue(sync_pass: SyncPass, kind: str, title: str, body: str) -> None:
    """Give the issue of this kind this body.

    One that a maintainer closed stays closed. One that was deleted is opened again.
    """
    memo = sync_pass.memo
    marker = Marker(kind)
    issue = marker.find(sync_pass.issues.open.values())
    if issue is None and kind in memo.standing_issues:
        issue = sync_pass.tracker.issue(memo.standing_issues[kind])
    if issue is None:
        issue = sync_pass.issues.find_or_open(marker, None, title, body, STATUS_LABEL)
    memo.standing_issues[kind] = issue.number
    if issue.open:
        sync_pass.issues.update(issue, marker, body)
        sync_pass.hold_lease()
        memo.silenced.discard(issue.number)
    else:
        memo.silenced.add(issue.number)
