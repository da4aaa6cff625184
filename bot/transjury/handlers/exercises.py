"""Translation exercises: opening one for `/translate`, and closing it when it is finished."""

from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.filters import parse_entry_filter
from transjury.parsing.markers import Marker, marker_of
from transjury.parsing.words import as_count, as_switch, parse_words
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.records.issues import EXERCISE_LABEL, Issue
from transjury.records.translations import Exercise
from transjury.reports import MAX_POST_LENGTH, message, phrase
from transjury.voting.exercise_choice import choose_entries

MOST_ENTRIES = 20
# The reply to the answers is longer than the exercise, because it also holds the references.
_MAX_BODY_LENGTH = MAX_POST_LENGTH // 2


def start(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Answer `/translate`: commit an exercise, open its issue, and link to it."""
    sync_pass.permissions.require_voter(command.author)
    stored = sync_pass.store.exercises
    if command.id not in stored:
        new = _new_exercise(sync_pass, command)
        sync_pass.permissions.require_posts(command.author, 1)
        sync_pass.publish("Start an exercise", lambda: stored.add(new.id, [new]))
        sync_pass.issues.made_now(new.id)
    [exercise] = stored.get(command.id)
    if exercise.issue is None:
        exercise = _open_issue(sync_pass, exercise)
    return message("exercise_opened", exercise=exercise)


def close_finished(sync_pass: SyncPass) -> None:
    """Close the issue of every exercise that has nothing left to answer."""
    if not sync_pass.facts_changed:
        return
    for issue in list(sync_pass.issues.open.values()):
        with sync_pass.isolate(f"Exercise #{issue.number}"):
            if _is_finished(sync_pass, issue):
                sync_pass.issues.close(issue.number)


def ids_by_issue(sync_pass: SyncPass) -> dict[int, str]:
    """Return each exercise's id by the number of its issue."""
    stored = sync_pass.store.exercises
    ids = {}
    # A killed pass may have opened an issue without recording its number.
    for issue in sync_pass.issues.open.values():
        marker = marker_of(issue)
        if marker and marker.kind == "exercise" and marker.key in stored:
            ids[issue.number] = marker.key
    for name in stored.names():
        with sync_pass.isolate(f"Exercise {name}"):
            [exercise] = stored.get(name)
            if exercise.issue:
                ids[exercise.issue] = name
    return ids


def exercise_at(sync_pass: SyncPass, number: int) -> Exercise | None:
    """Return the exercise that the issue with this number shows, if any."""
    exercise_id = ids_by_issue(sync_pass).get(number)
    if exercise_id is None:
        return None
    [exercise] = sync_pass.store.exercises.get(exercise_id)
    return exercise


def entries_of(sync_pass: SyncPass, exercise: Exercise) -> list[Entry | None]:
    """Return the exercise's entries. One that was edited or removed since is None."""
    entries = []
    for entry_id, digest_shown in zip(exercise.entries, exercise.source_digests, strict=True):
        entry = sync_pass.corpus.entries.get(entry_id)
        is_unchanged = entry is not None and entry.source_digest == digest_shown
        entries.append(entry if is_unchanged else None)
    return entries


def answered_entries(sync_pass: SyncPass, exercise: Exercise) -> set[str]:
    """Return the ids of the entries that have a translation in this exercise."""
    return {translation.entry for translation in sync_pass.store.translations.under(exercise.id)}


def unanswered_numbers(sync_pass: SyncPass, exercise: Exercise) -> list[int]:
    """Return the numbers, from 1, of the entries that are left to translate."""
    answered = answered_entries(sync_pass, exercise)
    numbers = []
    for number, entry in enumerate(entries_of(sync_pass, exercise), 1):
        if entry and entry.id not in answered:
            numbers.append(number)
    return numbers


def _new_exercise(sync_pass: SyncPass, command: PostedCommand) -> Exercise:
    """Return the exercise that a command asks for, shortened until its issue fits."""
    entries = _choose_entries(sync_pass, command)
    if not entries:
        raise UserError(phrase("refusals.no_entry_left"))
    while True:
        exercise = Exercise(
            id=command.id,
            person=command.author.person,
            entries=tuple(entry.id for entry in entries),
            source_digests=tuple(entry.source_digest for entry in entries),
            created=sync_pass.services.now(),
        )
        if len(entries) == 1 or len(_body(sync_pass, exercise)) <= _MAX_BODY_LENGTH:
            return exercise
        entries.pop()


def _choose_entries(sync_pass: SyncPass, command: PostedCommand) -> list[Entry]:
    corpus = sync_pass.corpus
    words = parse_words(command.words, ("n", "domain", "difficulty", "uniform"))
    count = as_count("n", words.get("n", "5"), MOST_ENTRIES)
    uniform = as_switch("uniform", words.get("uniform", "false"))
    entry_filter = parse_entry_filter(words, corpus.config.domains)
    candidates = entry_filter.select(corpus.entries.values())
    person = command.author.person
    rng = sync_pass.services.rng
    return choose_entries(corpus, person, candidates, count, rng, uniform=uniform)


def _open_issue(sync_pass: SyncPass, exercise: Exercise) -> Exercise:
    """Open the exercise's issue and commit its number. Return the exercise with that number."""
    marker = Marker("exercise", exercise.id)
    title = f"Translation exercise for {exercise.person.login}"
    body = _body(sync_pass, exercise)
    issue = sync_pass.issues.find_or_open(marker, exercise.created, title, body, EXERCISE_LABEL)
    opened = exercise.model_copy(update={"issue": issue.number})
    stored = sync_pass.store.exercises
    sync_pass.publish("Record an exercise's issue", lambda: stored.replace(opened.id, [opened]))
    return opened


def _body(sync_pass: SyncPass, exercise: Exercise) -> str:
    return message("exercise", exercise=exercise, entries=entries_of(sync_pass, exercise))


def _is_finished(sync_pass: SyncPass, issue: Issue) -> bool:
    """Return whether the issue shows an exercise that has nothing left to answer."""
    marker = marker_of(issue)
    if marker and marker.kind == "exercise":
        found = sync_pass.store.exercises.get(marker.key)
        was_removed = not found
        return was_removed or not unanswered_numbers(sync_pass, found[0])
    if issue.ours and marker is None:  # someone may have overwritten its body
        exercise = exercise_at(sync_pass, issue.number)
        return exercise is not None and not unanswered_numbers(sync_pass, exercise)
    return False
