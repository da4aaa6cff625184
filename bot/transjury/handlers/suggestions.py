"""`/suggest`: a better translation, offered on a judging issue."""

from transjury.handlers.judging_issues import pair_at
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.exercise_answers import MAX_ANSWER_LENGTH
from transjury.parsing.markers import marker_of
from transjury.records.base import digest
from transjury.records.errors import UserError
from transjury.records.translations import Translation
from transjury.reports import message, phrase


def suggest(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Answer `/suggest`: store the translation, and thank its author."""
    sync_pass.permissions.require_voter(command.author)
    if not 0 < len(command.text) <= MAX_ANSWER_LENGTH:
        raise UserError(phrase("refusals.suggestion_length", most=MAX_ANSWER_LENGTH))
    entry_id, source_digest = _entry_shown(sync_pass, command.comment.issue)
    suggestion = Translation(
        id=f"{command.id}-suggestion",
        entry=entry_id,
        source_digest=source_digest,
        text=command.text,
        author=command.author.person,
        at=command.comment.created,
        saw_others=True,
    )
    stored = sync_pass.store.translations
    if suggestion.id not in stored:
        sync_pass.publish("Record a suggestion", lambda: stored.add(suggestion.id, [suggestion]))
    return message("suggested", text=command.text)


def _entry_shown(sync_pass: SyncPass, number: int) -> tuple[str, str | None]:
    """Return the entry id and source digest of a judging issue, whether it is open or closed."""
    pair = pair_at(sync_pass, number)
    if pair:
        return pair.entry, digest(pair.source)
    issue = sync_pass.issues.get(number)
    marker = marker_of(issue) if issue else None
    if marker and marker.kind == "pair":
        judgments = sync_pass.store.judgments.get(marker.key)
        if judgments:
            return judgments[0].entry, judgments[0].source_digest
    raise UserError(phrase("refusals.suggestion_without_entry"))
