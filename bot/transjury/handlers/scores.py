"""Keeping the stored automatic scores in step with the references, the glossary and the scorer."""

from transjury.handlers.sync_pass import SyncPass
from transjury.records.base import digest


def keep_scores(sync_pass: SyncPass) -> None:
    """Commit the scores that are missing or out of date."""

    def write() -> None:
        # Looked up on each call, because a rejected push brings new scorecards.
        sync_pass.scorecards.refresh()

    if not sync_pass.facts_changed or not sync_pass.corpus.systems:
        return
    if sync_pass.memo.scores_basis != _basis(sync_pass):
        sync_pass.publish("Update the automatic scores", write)
        sync_pass.memo.scores_basis = _basis(sync_pass)


def _basis(sync_pass: SyncPass) -> str:
    """Return a digest of the stored scores, and of all that they are made from."""
    store = sync_pass.store
    folders = [store.scores.folder, store.alignments.folder]
    return digest(sync_pass.corpus.totals.basis, sync_pass.services.repository.version_of(folders))
