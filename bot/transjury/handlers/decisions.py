"""When the question settles: store the decision, and tell the asker once."""

from contextlib import suppress

from transjury.analysis.question import current_question, stored_decision
from transjury.github import ForbiddenError
from transjury.handlers import decks
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker
from transjury.records.base import digest
from transjury.records.issues import Issue
from transjury.records.questions import Comparison, StoredDecision
from transjury.reports import message


def record_decision(sync_pass: SyncPass) -> None:
    """Commit the decision, if the votes have just settled the question."""
    if not sync_pass.facts_changed or _new_decision(sync_pass) is None:
        return

    def write() -> None:
        # This runs again if somebody pushes first, and then the question may be another.
        decision = _new_decision(sync_pass)
        if decision:
            sync_pass.store.decisions.replace(decision.question, [decision])

    sync_pass.publish("Record the decision", write)
    decks.keep_deck(sync_pass)  # from now on, votes go to all the systems


def announce_decisions(sync_pass: SyncPass) -> None:
    """Post each decision that has not been posted yet."""
    if not sync_pass.facts_changed:
        return
    announced = sync_pass.memo.announced_decisions
    for decision in sync_pass.store.decisions:
        # A decision that lapsed and was made again is news only if it ships another system.
        marker = Marker("decision", f"{decision.question}.{digest(decision.ship)}")
        if marker.key not in announced:
            with sync_pass.isolate(f"Decision {decision.question}"):
                sync_pass.hold_lease()
                _announce(sync_pass, decision, marker)
                announced.add(marker.key)


def _new_decision(sync_pass: SyncPass) -> StoredDecision | None:
    corpus = sync_pass.corpus
    if not corpus.judgments or stored_decision(corpus, current_question(corpus)):
        return None
    from transjury.analysis.decisions import new_decision  # slow to import

    return new_decision(corpus, sync_pass.standings.verdict, sync_pass.services.now())


def _announce(sync_pass: SyncPass, decision: StoredDecision, marker: Marker) -> None:
    """Comment where the question was asked. If that is not possible, comment on the board."""
    stored = sync_pass.store.comparisons.get(decision.question)
    comparison = stored[0] if stored else None
    issues = _places(sync_pass, comparison)
    if any(marker.find(issue.comments) for issue in issues):
        return
    body = message("decision", decision=decision, comparison=comparison)
    for issue in issues:
        with suppress(ForbiddenError):  # the issue is locked
            sync_pass.issues.comment(issue.number, marker, body)
            return


def _places(sync_pass: SyncPass, comparison: Comparison | None) -> list[Issue]:
    """Return the issues on which a decision can be posted, the best first."""
    numbers = [comparison.issue] if comparison and comparison.issue else []
    board = Marker("board").find(sync_pass.issues.open.values())
    if board:
        numbers.append(board.number)
    issues = [sync_pass.issues.get(number) for number in numbers]
    return [issue for issue in issues if issue]
