"""The bot's labels. GitHub silently drops a form's label that does not exist."""

from transjury.handlers.turn import Turn
from transjury.records.issues import LABELS


def create_labels(turn: Turn) -> None:
    if turn.facts_changed:
        existing = {name.casefold() for name in turn.tracker.label_names()}
        for label in LABELS:
            if label.name not in existing:
                turn.write().create_label(label)
