"""`/suggest`: a better translation, offered on a judging issue."""

from transjury.handlers.turn import Ask, Turn
from transjury.handlers.votes import pair_at
from transjury.parsing.answers import MAX_ANSWER_LENGTH
from transjury.parsing.markers import marker_of
from transjury.records.base import digest
from transjury.records.errors import UserError
from transjury.records.translations import Translation
from transjury.reports import message


def suggest(turn: Turn, ask: Ask) -> str:
    turn.people.require_voter(ask.author)
    if not 0 < len(ask.text) <= MAX_ANSWER_LENGTH:
        raise UserError(
            f"Put your translation, of at most {MAX_ANSWER_LENGTH:,} characters, after /suggest."
        )
    entry, source_digest = _subject(turn, ask)
    suggestion = Translation(
        id=f"{ask.id}-suggestion",
        entry=entry,
        source_digest=source_digest,
        text=ask.text,
        author=ask.author.person,
        at=ask.comment.created,
        saw_others=True,
    )
    if suggestion.id not in turn.store.translations:
        turn.publish(
            "Record a suggestion", lambda: turn.store.translations.add(suggestion.id, [suggestion])
        )
    return message("suggested", text=ask.text)


def _subject(turn: Turn, ask: Ask) -> tuple[str, str | None]:
    """The entry and source that the issue showed, whether its pair is open or closed."""
    pair = pair_at(turn, ask.comment.issue)
    if pair:
        return pair.entry, digest(pair.source)
    issue = turn.issue(ask.comment.issue)
    if issue and (marker := marker_of(issue)) and marker.kind == "pair":
        for judgment in turn.store.judgments.get(marker.key):
            return judgment.entry, judgment.source_digest
    raise UserError("/suggest works on a judging issue, where it is clear which entry you mean.")
