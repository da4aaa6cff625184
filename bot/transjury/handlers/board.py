"""Issues that are kept current by editing, and the replies to `/stats` and `/help`."""

from transjury.handlers.reveals import is_open_to_votes
from transjury.handlers.turn import Ask, Turn
from transjury.handlers.votes import pair_at
from transjury.parsing.markers import Marker
from transjury.records.issues import STATUS_LABEL
from transjury.reports import message

_LEADERS = 10
_PAIRS_LISTED = 30


def keep_board(turn: Turn) -> None:
    if _is_stale(turn, "board"):
        body = message("board", **_state(turn), voters=turn.people.voters)
        _keep_issue(turn, "board", "Start here: vote, translate, and see the verdict", body)


def keep_review(turn: Turn) -> None:
    if _is_stale(turn, "review"):
        from transjury.glossary.review import review

        proposals = review(turn.corpus)
        if not proposals.is_empty or Marker("review").find(turn.issues.values()):
            _keep_issue(turn, "review", "Glossary review", proposals.markdown)


def show_stats(turn: Turn, ask: Ask) -> str | None:
    if not turn.people.may_cause_posts(ask.author):
        return None
    blind = pair_at(turn, ask.comment.issue) is not None
    return message(
        "stats", **_state(turn), blind=blind, board=turn.memo.standing_issues.get("board")
    )


def show_help(turn: Turn, ask: Ask) -> str:
    return message("help", url=turn.tracker.url, blind=pair_at(turn, ask.comment.issue) is not None)


def _state(turn: Turn) -> dict[str, object]:
    from transjury.analysis.contributors import leaderboard
    from transjury.analysis.coverage import coverage
    from transjury.analysis.standings import standings

    corpus = turn.corpus
    pairs = [pair for pair in corpus.open_pairs if is_open_to_votes(turn, pair)]
    return {
        "standings": standings(corpus, turn.scorecards),
        "coverage": coverage(corpus),
        "leaders": leaderboard(corpus)[:_LEADERS],
        "pairs": pairs[:_PAIRS_LISTED],
        "open_pairs": len(pairs),
        "url": turn.tracker.url,
    }


def _is_stale(turn: Turn, kind: str) -> bool:
    number = turn.memo.standing_issues.get(kind)
    return turn.facts_changed or (number in turn.memo.silenced and number in turn.issues)


def _keep_issue(turn: Turn, kind: str, title: str, body: str) -> None:
    """One that a maintainer closed stays closed; one that was deleted is opened anew."""
    marker, known = Marker(kind), turn.memo.standing_issues
    issue = marker.find(turn.issues.values())
    if issue is None and kind in known:
        issue = turn.tracker.issue(known[kind])
    issue = issue or turn.find_or_open(marker, None, title, body, STATUS_LABEL)
    known[kind] = issue.number
    if issue.open:
        turn.update_issue(issue, marker, body)
        turn.hold()
        turn.memo.silenced.discard(issue.number)
    else:
        turn.memo.silenced.add(issue.number)
