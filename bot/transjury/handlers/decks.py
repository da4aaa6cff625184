"""Keeping a current deck committed for the voting page."""

from transjury.handlers.sync_pass import SyncPass
from transjury.voting.decks import renew_deck


def keep_deck(sync_pass: SyncPass) -> None:
    """Commit a new deck if one is due."""

    def write() -> None:
        renew_deck(sync_pass.corpus, sync_pass.services.now(), sync_pass.scorecards)

    if not sync_pass.facts_changed or not sync_pass.corpus.systems:
        return
    # A run pushes its outputs in many parts, and one deck at its end is enough.
    if sync_pass.store.decks.names() and _is_a_run_going(sync_pass):
        return
    sync_pass.publish("Draw a deck for the voting page", write)


def _is_a_run_going(sync_pass: SyncPass) -> bool:
    store = sync_pass.store
    for request in store.pending_requests():
        report = store.latest_report(request.id)
        if report and report.state == "running":
            return True
    return False
