from tests.handlers.harness import ANA, BO, Bench, raises
from transjury.github import TrackerError


def start(bench, words="n=2", by=ANA):
    reply = bench.ask(f"/translate {words}", by=by)
    exercise = max(bench.store.exercises, key=lambda exercise: exercise.created)
    assert f"#{exercise.issue}" in reply
    return exercise, [bench.store.entries()[name] for name in exercise.entries]


def test_an_exercise_from_command_to_reason(quiet, said):
    exercise, entries = start(quiet)
    body = quiet.github.issues[exercise.issue].body
    said("exercise", body)
    assert "参考" not in body
    answer = (
        f"[1] {entries[0].reference}\nconfidence: 5\n\n[2] 别的说法\nconfidence: 2\nnotes: 不确定"
    )
    said("exercise_results", quiet.ask(answer, on=exercise.issue))
    first, second = quiet.store.translations
    assert (first.entry, first.confidence, second.notes) == (entries[0].id, 5, "不确定")
    assert not quiet.github.issues[exercise.issue].open
    said("explained", quiet.ask("/why Region 台湾用法", on=exercise.issue))
    [why] = quiet.store.explanations
    assert (why.translation, why.reason, why.note) == (second.id, "region", "台湾用法")


def test_a_second_try_is_marked_as_made_after_the_reference(quiet):
    exercise, _ = start(quiet)
    assert "Still to do, in a new comment: [2]" in quiet.ask("1. 甲", on=exercise.issue)
    quiet.ask("1. 乙", on=exercise.issue)
    assert {t.text: t.saw_others for t in quiet.store.translations} == {"甲": False, "乙": True}


def test_only_the_person_asked_can_answer(quiet):
    exercise, _ = start(quiet)
    assert quiet.ask("[1] 甲", by=BO, on=exercise.issue) == ""
    assert "your own exercise" in quiet.ask("/why 1 other", by=BO, on=exercise.issue)
    assert not list(quiet.store.translations)


def test_a_reply_without_numbers_is_shown_the_format(quiet, said):
    exercise, _ = start(quiet)
    said("exercise_format", quiet.ask("甲", on=exercise.issue))
    assert "no entry 7" in quiet.ask("[7] 甲", on=exercise.issue)


def test_entries_one_short_of_a_second_opinion_come_first_and_never_twice(tmp_path):
    bench = Bench(tmp_path, entries=12, open_pairs=0)
    first, _ = start(bench)
    bench.ask("[1] 甲\n[2] 乙", on=first.issue)
    assert set(start(bench, by=BO)[0].entries) == set(first.entries)
    assert set(start(bench, "n=20")[0].entries) == set(bench.store.entries()) - set(first.entries)
    assert "No entry" in bench.ask("/translate")


def test_an_entry_with_an_open_pair_is_not_handed_out(bench):
    bench.pair()
    [pair] = bench.store.pairs
    assert set(start(bench, "n=5")[0].entries) == set(bench.store.entries()) - {pair.entry}


def test_an_answer_counts_when_the_pass_that_opened_its_issue_was_cut_off(quiet):
    quiet.sync()
    quiet.github.comment(quiet.issues("board")[0].number, "/translate n=1", by=ANA)
    quiet.tracker.after["create_issue"] = raises(TrackerError("502"), times=1)
    assert quiet.attempt().failures
    [issue] = quiet.issues("exercise")
    quiet.github.comment(issue.number, "[1] 甲", by=ANA)
    quiet.count()
    assert [translation.text for translation in quiet.store.translations] == ["甲"]


def test_an_answer_belongs_to_the_source_that_was_shown(quiet, said):
    exercise, [edited, removed] = start(quiet)
    [path] = quiet.store.entry_files()
    changed = edited.model_copy(update={"source": "another term"})
    quiet.push(lambda: quiet.store.write_entry_file(path, [changed]))
    said("exercise_outdated", quiet.ask("[1] 甲\n[2] 乙", on=exercise.issue))
    digests = [translation.source_digest for translation in quiet.store.translations]
    assert digests == [edited.source_digest, removed.source_digest]


def test_the_bot_does_not_keep_answering_an_automatic_mail(quiet):
    exercise, _ = start(quiet)
    replies = [quiet.ask("I am on holiday.", on=exercise.issue) for _ in range(3)]
    assert list(map(bool, replies)) == [True, True, False]
