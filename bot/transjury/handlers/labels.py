"""The bot's labels. GitHub silently drops a form's label that does not exist."""

from transjury.handlers.sync_pass import SyncPass
from transjury.records.issues import LABELS


def create_labels(sync_pass: SyncPass) -> None:
    """Create the labels that the repository lacks."""
    if not sync_pass.facts_changed:
        return
    existing = {name.casefold() for name in sync_pass.tracker.label_names()}
    for label in LABELS:
        if label.name not in existing:
            sync_pass.writer().create_label(label)
