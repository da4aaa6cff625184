"""Stored scores follow the references, the glossary and the scorer."""

from transjury.handlers.turn import Turn


def keep_scores(turn: Turn) -> None:
    if turn.facts_changed and turn.corpus.systems:
        from transjury.analysis.scorecards import refresh_scores

        turn.publish("Update the automatic scores", lambda: refresh_scores(turn.store))
