"""A `/compare` after its run: show how the voting stands, and stop it on `/cancel`."""

from transjury.analysis.question import current_comparison, question_of, stored_decision
from transjury.handlers import decks, status
from transjury.handlers.sync_pass import SyncPass
from transjury.records.issues import Comment
from transjury.records.questions import Comparison
from transjury.records.requests import Cancellation


def show_progress(sync_pass: SyncPass) -> None:
    """Bring the status comment of every followed comparison up to date."""
    for request_id, shown in list(sync_pass.memo.shown_status.items()):
        if shown and not sync_pass.facts_changed:
            continue
        with sync_pass.isolate(f"Status of comparison {request_id}"):
            for comparison in sync_pass.store.comparisons.get(request_id):
                status.update(sync_pass, request_id, _voting_on(sync_pass, comparison))


def cancel_open(sync_pass: SyncPass, comment: Comment) -> None:
    """Stop the comparison that votes go to, if an earlier comment on this issue asked for it."""
    corpus = sync_pass.corpus
    comparison = current_comparison(corpus)
    if comparison is None or comparison.issue != comment.issue or int(comparison.id) > comment.id:
        return
    if stored_decision(corpus, question_of(comparison)):
        return
    name = comparison.id
    now = sync_pass.services.now()
    cancellation = Cancellation(request=name, reason="cancel_command", at=now, comment=comment.id)
    sync_pass.publish(
        f"Cancel comparison {name}", lambda: sync_pass.store.cancellations.add(name, [cancellation])
    )
    decks.keep_deck(sync_pass)


def _voting_on(sync_pass: SyncPass, comparison: Comparison) -> status.VotingStatus:
    corpus = sync_pass.corpus
    if comparison.id in corpus.store.cancellations:
        return status.VotingStatus("stopped")
    decision = stored_decision(corpus, question_of(comparison))
    if decision:
        return status.VotingStatus("decided", decision.sentence)
    if comparison != current_comparison(corpus):
        return status.VotingStatus("replaced")
    sentence = sync_pass.standings.verdict.sentence
    if not sync_pass.deck_has_pairs:
        return status.VotingStatus("no_pairs", sentence)
    return status.VotingStatus("open", sentence, sync_pass.voting_page or "")
