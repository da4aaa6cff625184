"""`/translate`, the answers to it, and `/why`."""

from transjury.handlers.turn import Ask, Turn
from transjury.parsing.answers import REASONS, Answer, parse_answers, parse_why
from transjury.parsing.commands import without_commands
from transjury.parsing.filters import parse_entry_filter
from transjury.parsing.markers import Marker, marker_of
from transjury.parsing.words import as_count, as_switch, parse_words
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.records.issues import EXERCISE_LABEL, Issue
from transjury.records.translations import Exercise, Explanation, Translation
from transjury.reports import MAX_POST_LENGTH, message
from transjury.voting.exercise_choice import choose_entries

MOST_ENTRIES = 20
ASK_WHY_BELOW = 0.85
# A mailbox that answers by itself would otherwise keep the bot talking.
_MOST_FORMAT_HINTS = 2


def start(turn: Turn, ask: Ask) -> str:
    turn.people.require_voter(ask.author)
    if ask.id not in turn.store.exercises:
        chosen = _choose(turn, ask)
        turn.people.require_posts(ask.author, 1)
        turn.publish("Start an exercise", lambda: turn.store.exercises.add(ask.id, [chosen]))
        turn.made_now(ask.id)
    [exercise] = turn.store.exercises.get(ask.id)
    if exercise.issue is None:
        title = f"Translation exercise for {exercise.person.login}"
        marker, body = Marker("exercise", exercise.id), _body(turn, exercise)
        issue = turn.find_or_open(marker, exercise.created, title, body, EXERCISE_LABEL)
        exercise = exercise.model_copy(update={"issue": issue.number})
        turn.publish(
            "Record an exercise's issue", lambda: turn.store.exercises.replace(ask.id, [exercise])
        )
    return message("exercise_opened", exercise=exercise)


def by_issue(turn: Turn) -> dict[int, str]:
    """Exercise ids by issue, with any whose number a cut-off pass did not get to record."""
    ids = {}
    for issue in turn.issues.values():
        marker = marker_of(issue)
        if marker and marker.kind == "exercise" and marker.key in turn.store.exercises:
            ids[issue.number] = marker.key
    for name in turn.store.exercises.names():
        with turn.item(f"Exercise {name}"):
            [exercise] = turn.store.exercises.get(name)
            if exercise.issue:
                ids[exercise.issue] = name
    return ids


def take_answers(turn: Turn, ask: Ask) -> str | None:
    """Any comment on an exercise; `ask.words` is the exercise's id."""
    [exercise] = turn.store.exercises.get(ask.words)
    if ask.author.id != exercise.person.id:
        return None
    entries, name = _entries(turn, exercise), f"{exercise.id}/{ask.id}"
    if name not in turn.store.translations:
        sources = [entry.source if entry else "" for entry in entries]
        answers = parse_answers(ask.comment.body, sources)
        done = {translation.entry for translation in turn.store.translations.under(exercise.id)}
        if not answers:
            return None if done else _format_hint(turn, ask)
        new = [_translation(ask, exercise, answer, done) for answer in answers]
        turn.publish("Record translations", lambda: turn.store.translations.add(name, new))
    results = []
    for translation in turn.store.translations.get(name):
        index = exercise.entries.index(translation.entry)
        similarity = _similarity(entry, translation) if (entry := entries[index]) else 1
        results.append(
            {
                "number": index + 1,
                "entry": entry,
                "translation": translation,
                "similarity": similarity,
            }
        )
    return message(
        "exercise_results",
        results=results,
        ask_below=ASK_WHY_BELOW,
        reasons=REASONS,
        left=_unanswered(turn, exercise),
        hidden={pair.entry for pair in turn.corpus.open_pairs},
    )


def explain(turn: Turn, ask: Ask) -> str:
    found = (found for found in turn.store.exercises if found.issue == ask.comment.issue)
    exercise = next(found, None)
    if exercise is None or exercise.person.id != ask.author.id:
        raise UserError("/why works on your own exercise. /translate starts one.")
    why = parse_why(ask.words)
    translation = _explained(turn, exercise, why.number)
    explanation = Explanation(
        translation=translation.id, reason=why.reason, note=why.note, at=ask.comment.created
    )
    if ask.id not in turn.store.explanations:
        turn.publish("Record a reason", lambda: turn.store.explanations.add(ask.id, [explanation]))
    return message("explained", number=exercise.entries.index(translation.entry) + 1, why=why)


def close_finished(turn: Turn) -> None:
    if not turn.facts_changed:
        return
    for issue in list(turn.issues.values()):
        with turn.item(f"Exercise #{issue.number}"):
            if _is_finished(turn, issue):
                turn.close_issue(issue.number)


def _is_finished(turn: Turn, issue: Issue) -> bool:
    """Return whether the issue shows an exercise that has nothing left to answer."""
    marker = marker_of(issue)
    if marker and marker.kind == "exercise":
        exercises = turn.store.exercises.get(marker.key)
    elif issue.ours and marker is None:  # someone may have overwritten its body
        exercises = [found for found in turn.store.exercises if found.issue == issue.number]
        if not exercises:
            return False
    else:
        return False
    return not any(_unanswered(turn, exercise) for exercise in exercises)


def _choose(turn: Turn, ask: Ask) -> Exercise:
    words = parse_words(ask.words, ("n", "domain", "difficulty", "uniform"))
    count = as_count("n", words.get("n", "5"), MOST_ENTRIES)
    uniform = as_switch("uniform", words.get("uniform", "false"))
    entry_filter = parse_entry_filter(words, turn.corpus.config.domains)
    entries = entry_filter.select(turn.corpus.entries.values())
    person = ask.author.person
    chosen = choose_entries(turn.corpus, person, entries, count, turn.world.rng, uniform=uniform)
    while chosen:
        exercise = Exercise(
            id=ask.id,
            person=person,
            entries=tuple(entry.id for entry in chosen),
            source_digests=tuple(entry.source_digest for entry in chosen),
            created=turn.world.now(),
        )
        # The reply has to hold the references, so leave it room.
        if len(_body(turn, exercise)) <= MAX_POST_LENGTH // 2 or len(chosen) == 1:
            return exercise
        chosen.pop()
    raise UserError("No entry that fits is left for you. Try another domain or difficulty.")


def _body(turn: Turn, exercise: Exercise) -> str:
    return message("exercise", exercise=exercise, entries=_entries(turn, exercise))


def _entries(turn: Turn, exercise: Exercise) -> list[Entry | None]:
    """None for one that has been edited or removed since it was handed out."""
    entries = map(turn.corpus.entries.get, exercise.entries)
    return [
        entry if entry and entry.source_digest == shown else None
        for entry, shown in zip(entries, exercise.source_digests, strict=True)
    ]


def _format_hint(turn: Turn, ask: Ask) -> str | None:
    issue = turn.issue(ask.comment.issue)
    replies = sum(comment.ours for comment in issue.comments) if issue else 0
    if replies >= _MOST_FORMAT_HINTS or not without_commands(ask.comment.body).strip():
        return None
    return message("exercise_format")


def _unanswered(turn: Turn, exercise: Exercise) -> list[int]:
    done = {translation.entry for translation in turn.store.translations.under(exercise.id)}
    numbered = enumerate(_entries(turn, exercise), 1)
    return [number for number, entry in numbered if entry and entry.id not in done]


def _translation(ask: Ask, exercise: Exercise, answer: Answer, done: set[str]) -> Translation:
    entry = exercise.entries[answer.number - 1]
    return Translation(
        id=f"{ask.id}-{answer.number}",
        entry=entry,
        source_digest=exercise.source_digests[answer.number - 1],
        text=answer.text,
        author=ask.author.person,
        at=ask.comment.created,
        confidence=answer.confidence,
        notes=answer.notes,
        saw_others=entry in done,
        exercise=exercise.id,
    )


def _similarity(entry: Entry, translation: Translation) -> float:
    from transjury_scoring.metrics.overlap import similarity

    accepted = (entry.reference, *entry.alternatives)
    return max(similarity(translation.text, text) for text in accepted)


def _explained(turn: Turn, exercise: Exercise, number: int | None) -> Translation:
    """The translation meant: the numbered one, or the only one that the bot asked about."""
    by_age = sorted(turn.store.translations.under(exercise.id), key=lambda made: made.at)
    first = {exercise.entries.index(made.entry) + 1: made for made in reversed(by_age)}
    if number is None:
        asked = [
            made
            for made in first.values()
            if (entry := turn.corpus.entries.get(made.entry))
            and _similarity(entry, made) < ASK_WHY_BELOW
        ]
        if len(asked) != 1:
            raise UserError("Say which entry you mean, as in /why 2 context.")
        return asked[0]
    if number not in first:
        raise UserError(f"You have not translated entry {number} in this exercise.")
    return first[number]
