"""Stored scores follow the references, the glossary and the scorer."""

from transjury.handlers.turn import Turn


def keep_scores(turn: Turn) -> None:
    if turn.facts_changed and turn.corpus.systems:
        # Looked up on each call: a rejected push brings a new corpus.
        turn.publish("Update the automatic scores", lambda: turn.scorecards.refresh())  # noqa: PLW0108
