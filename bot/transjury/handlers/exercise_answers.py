"""Storing the translations that answer an exercise, and the reasons given with `/why`."""

from typing import NamedTuple

from transjury.analysis.blindness import HiddenEntries
from transjury.handlers.exercises import (
    answered_entries,
    entries_of,
    exercise_at,
    unanswered_numbers,
)
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.commands import without_commands
from transjury.parsing.exercise_answers import REASONS, parse_answers, parse_why
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.records.translations import Exercise, Explanation, Translation
from transjury.reports import message, phrase

ASK_WHY_BELOW = 0.85  # similarity to the reference
# A mailbox that answers by itself would otherwise keep the bot talking.
_MOST_FORMAT_HINTS = 2


class _Result(NamedTuple):
    """One translation in the bot's reply. `entry` is None if it has changed since."""

    number: int
    entry: Entry | None
    translation: Translation
    similarity: float


def take_answers(sync_pass: SyncPass, command: PostedCommand) -> str | None:
    """Answer a comment on an exercise: store its translations, and show the references.

    `command.words` holds the exercise's id.
    """
    [exercise] = sync_pass.store.exercises.get(command.words)
    if command.author.id != exercise.person.id:
        return None
    stored = sync_pass.store.translations
    name = f"{exercise.id}/{command.id}"
    if name not in stored:
        translations = _read_translations(sync_pass, command, exercise)
        if not translations:
            return _format_hint(sync_pass, command, exercise)
        sync_pass.publish("Record translations", lambda: stored.add(name, translations))
    return message(
        "exercise_results",
        results=_results(sync_pass, exercise, stored.get(name)),
        ask_below=ASK_WHY_BELOW,
        reasons=REASONS,
        left=unanswered_numbers(sync_pass, exercise),
        hidden=HiddenEntries(sync_pass.corpus),
    )


def record_reason(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Answer `/why`: store the reason why a translation differs from the reference."""
    exercise = exercise_at(sync_pass, command.comment.issue)
    if exercise is None or exercise.person.id != command.author.id:
        raise UserError(phrase("refusals.not_your_exercise"))
    why = parse_why(command.words)
    translation = _translation_meant(sync_pass, exercise, why.number)
    explanation = Explanation(
        translation=translation.id, reason=why.reason, note=why.note, at=command.comment.created
    )
    stored = sync_pass.store.explanations
    if command.id not in stored:
        sync_pass.publish("Record a reason", lambda: stored.add(command.id, [explanation]))
    return message("explained", number=_number_of(exercise, translation), why=why)


def _read_translations(
    sync_pass: SyncPass, command: PostedCommand, exercise: Exercise
) -> list[Translation]:
    sources = [entry.source if entry else "" for entry in entries_of(sync_pass, exercise)]
    answered = answered_entries(sync_pass, exercise)
    translations = []
    for answer in parse_answers(command.comment.body, sources):
        entry_id = exercise.entries[answer.number - 1]
        translation = Translation(
            id=f"{command.id}-{answer.number}",
            entry=entry_id,
            source_digest=exercise.source_digests[answer.number - 1],
            text=answer.text,
            author=command.author.person,
            at=command.comment.created,
            confidence=answer.confidence,
            notes=answer.notes,
            saw_others=entry_id in answered,  # the reply to the first try showed the reference
            exercise=exercise.id,
        )
        translations.append(translation)
    return translations


def _format_hint(sync_pass: SyncPass, command: PostedCommand, exercise: Exercise) -> str | None:
    """Show the format to someone who wrote text, and has not yet given any answer."""
    if answered_entries(sync_pass, exercise):
        return None
    if not without_commands(command.comment.body).strip():
        return None
    issue = sync_pass.issues.get(command.comment.issue)
    if issue and sum(comment.ours for comment in issue.comments) >= _MOST_FORMAT_HINTS:
        return None
    return message("exercise_format")


def _results(
    sync_pass: SyncPass, exercise: Exercise, translations: list[Translation]
) -> list[_Result]:
    entries = entries_of(sync_pass, exercise)
    results = []
    for translation in translations:
        number = _number_of(exercise, translation)
        entry = entries[number - 1]
        similarity = _similarity(entry, translation) if entry else 1
        results.append(_Result(number, entry, translation, similarity))
    return results


def _translation_meant(sync_pass: SyncPass, exercise: Exercise, number: int | None) -> Translation:
    """Return the first try at the numbered entry, or else the only one that the bot asked about."""
    first_tries: dict[int, Translation] = {}
    translations = sync_pass.store.translations.under(exercise.id)
    for translation in sorted(translations, key=lambda each: each.at):
        first_tries.setdefault(_number_of(exercise, translation), translation)
    if number is not None:
        if number not in first_tries:
            raise UserError(phrase("refusals.entry_not_translated", number=number))
        return first_tries[number]
    results = _results(sync_pass, exercise, list(first_tries.values()))
    asked_about = [result for result in results if result.similarity < ASK_WHY_BELOW]
    if len(asked_about) != 1:
        raise UserError(phrase("refusals.which_entry"))
    return asked_about[0].translation


def _number_of(exercise: Exercise, translation: Translation) -> int:
    return exercise.entries.index(translation.entry) + 1


def _similarity(entry: Entry, translation: Translation) -> float:
    """Return the similarity to the nearest of the reference and its alternatives."""
    from transjury_scoring.metrics.overlap import similarity

    # With no reference there is no difference to ask about.
    return max((similarity(translation.text, text) for text in entry.references), default=1)
