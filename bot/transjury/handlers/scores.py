"""Keeping the stored automatic scores in step with the references, the glossary and the scorer."""

from transjury.handlers.sync_pass import SyncPass


def keep_scores(sync_pass: SyncPass) -> None:
    """Commit the scores that are missing or out of date."""

    def write() -> None:
        # Looked up on each call, because a rejected push brings new scorecards.
        sync_pass.scorecards.refresh()

    if sync_pass.facts_changed and sync_pass.corpus.systems:
        sync_pass.publish("Update the automatic scores", write)
