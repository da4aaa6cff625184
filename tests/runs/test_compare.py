"""`transjury compare`, through both SDKs against the loopback model server."""

import json

import pytest

from tests.builders import NOW, entry, output, system
from tests.files import contents
from tests.rigs.model_server import Answer, Fault
from tests.runs.harness import ENTRIES, PLAIN_PROMPT, configure, translate, write_prompt
from transjury.analysis.corpus import Corpus
from transjury.analysis.question import current_comparison, current_question, systems_in_question
from transjury.analysis.standings import standings
from transjury.records.base import digest
from transjury.records.judging import JudgeScore

MODELS = """models:
  old: {provider: anthropic, id: old-1, price: {input: 4, output: 4}}
  new: {provider: openai, id: "new:8b", price: {input: 1, output: 1}}
  referee: {provider: openai, id: referee-1, price: {input: 100, output: 100}}
judge: {model: referee}"""


def respond(asked):
    if asked.model == "referee-1":
        return json.dumps({"errors": []})
    return translate(asked) if asked.model == "old-1" else "别的"


@pytest.fixture
def compare(cli, store, server):
    server.respond = respond
    configure(store, MODELS)
    write_prompt(store, "default", PLAIN_PROMPT)

    def run(*words, keys=True):
        return cli("--root", store.root, "compare", *words, env=server.environ if keys else {})

    return run


def imported(store, name, write, entries=ENTRIES):
    made = system(name, kind="imported")
    store.systems.add(made.id, [made])
    store.outputs.add(f"{made.id}/all", [output(made, one, write(one)) for one in entries])


def two_imported(store):
    imported(store, "Agency draft 2", lambda one: one.reference)
    imported(store, "DeepL Pro", lambda one: "别的")


def in_question(store):
    corpus = Corpus(store)
    return [corpus.names[one] for one in systems_in_question(corpus, current_question(corpus))]


def calls_to(server, model):
    return sum(asked.model == model for asked in server.billed)


def test_it_runs_what_is_missing_and_reports_before_any_vote(compare, store, server, said):
    configure(store, "production: old")
    result = compare("new", "judge=false")
    assert result.exit_code == 0, result.output
    verdict = standings(Corpus(store)).verdict.sentence
    said("compare", result.stdout.replace(str(store.root), "DIR").replace(verdict, "VERDICT"))
    assert in_question(store) == ["old-1:default", "new:8b:default"]
    assert len(server.billed) == 2 * len(ENTRIES)

    again = compare("old:default", "vs", "new:8b", "judge=false")
    assert "replaces" not in again.output
    assert len(server.billed) == 2 * len(ENTRIES)
    assert len(list(store.comparisons)) == 1


def test_with_no_words_it_shows_the_progress(compare, store):
    assert "Name two different systems" in compare().output
    two_imported(store)
    assert "This benchmark has Agency draft 2, DeepL Pro." in compare().output
    first = compare("Agency draft 2", "DeepL Pro", keys=False)
    before = contents(store.root)
    shown = compare(keys=False)
    assert "import votes" in shown.output
    question, progress = shown.output.split("\n", 1)
    assert question == "Which should we ship: Agency draft 2 or DeepL Pro?"
    assert first.output.endswith(progress)
    assert contents(store.root) == before


@pytest.mark.parametrize(
    "words",
    [
        ["Agency draft 2", "DeepL Pro"],
        ["agency DRAFT 2 vs. deepl pro"],
        ['"Agency draft 2", “DeepL Pro”'],
        ["`Agency draft 2`，`DeepL Pro`", "type＝terms"],
    ],
)
def test_imported_systems_need_no_key(compare, store, words):
    two_imported(store)
    result = compare(*words, keys=False)
    assert result.exit_code == 0, result.output
    assert in_question(store) == ["Agency draft 2", "DeepL Pro"]
    assert "favour Agency draft 2" in result.output
    assert "goes on without the judge" in result.output
    assert not list(store.spending)


def test_a_model_is_run_only_where_an_imported_rival_has_outputs(compare, store, server):
    imported(store, "DeepL Pro", lambda one: one.reference, ENTRIES[:4])
    assert compare("DeepL Pro", "new", "judge=false").exit_code == 0
    assert len(server.billed) == 4


def test_the_price_is_for_all_the_entries_in_question(compare, store, server):
    shown = compare("old", "new", "type=term", "domain=economics", "n=2", "judge=false").output
    assert len(server.billed) == 4
    assert "All 5 terms" in shown
    asked = current_comparison(Corpus(store))
    assert (asked.types, asked.domains, asked.n) == (("term",), ("economics",), 2)


def test_the_judge_scores_each_differing_text_once(compare, store, server):
    imported(store, "same", lambda one: one.reference if one in ENTRIES[:2] else "别的")
    for _ in range(2):
        assert compare("old", "same").exit_code == 0
    assert len(list(store.judge_scores)) == 2 * (len(ENTRIES) - 2)


def test_a_cap_shortens_the_judging_and_fails_nothing(compare, store, server):
    configure(store, "budget: {per_command: 0.9}")
    result = compare("old", "new")
    assert result.exit_code == 0, result.output
    assert "The caps leave the judge enough for" in result.output
    assert 0 < calls_to(server, "referee-1") < 2 * len(ENTRIES)
    assert sum(spend.dollars for spend in store.spending) <= 0.9
    assert in_question(store) == ["old-1:default", "new:8b:default"]


def test_a_judge_that_fails_does_not_fail_the_comparison(compare, store, server):
    server.respond = lambda asked: Fault(400) if asked.model == "referee-1" else respond(asked)
    result = compare("old", "new")
    assert result.exit_code == 0, result.output
    assert "without a score" in result.output
    assert current_comparison(Corpus(store))


def test_answers_that_were_cut_off_are_mentioned(compare, server):
    cut_off = Answer("别", status="truncated")
    server.respond = lambda asked: cut_off if asked.text.endswith("\ntax") else respond(asked)
    assert "The token limit cut off 2 answers" in compare("old", "new", "judge=false").output


def test_an_outside_judges_scores_get_a_row(compare, store):
    two_imported(store)
    scores = []
    for one in ENTRIES:
        known = {"entry": one.id, "source_digest": one.source_digest, "judge": "comet", "at": NOW}
        scores.append(JudgeScore(text_digest=digest(one.reference), score=0.5, **known))
        scores.append(JudgeScore(text_digest=digest("别的"), score=0.75, **known))
    store.judge_scores.add("comet", scores)
    shown = compare("Agency draft 2", "DeepL Pro", "judge=false").output
    [row] = [line for line in shown.splitlines() if line.startswith("Judge (comet)")]
    assert row.split()[2:] == ["0.50", "0.75", "+0.25", "+0.25", "to", "+0.25", "better"]
    assert "The automatic measures disagree" in shown


def test_a_dry_run_needs_no_key_and_writes_nothing(compare, store):
    before = contents(store.root)
    result = compare("old", "new", "dry-run=true", keys=False)
    assert "24 calls to make" in result.output
    assert "the judge then makes up to 24 calls" in result.output
    assert contents(store.root) == before


def test_a_newer_comparison_replaces_the_open_one_only_if_it_succeeds(compare, store, server):
    two_imported(store)
    compare("Agency draft 2", "DeepL Pro", "judge=false")
    server.respond = lambda asked: Fault(400) if asked.model == "new:8b" else respond(asked)
    assert compare("old", "new", "judge=false").exit_code == 1
    assert in_question(store) == ["Agency draft 2", "DeepL Pro"]

    shown = compare("old", "DeepL Pro", "judge=false").output
    assert "It replaces the open comparison" in shown
    assert in_question(store) == ["old-1:default", "DeepL Pro"]


@pytest.mark.parametrize(
    ("config", "words", "problem"),
    [
        ("", "old", "Name two different systems"),
        ("", "old old-1:default", "Name two different systems"),
        ("production: old", "old", "Name a system to compare with old"),
        ("production: olt", "new", "production in config.yaml: Unknown model 'olt'"),
        ("", "old DeepLPro", "The imported systems are: Agency draft 2, DeepL Pro"),
        ("", "old new:defualt", "Did you mean 'default'"),
        ("", "old copy", "a floor is never shipped"),
        ("retired: [new]", "old new", "'new' is retired"),
        ("retired: [DeepL Pro]", "old DeepL Pro", "'DeepL Pro' is retired"),
        ("", "old new model=x", "Unknown option 'model'"),
        ("", "old new n=0 type=poem", "whole number"),
        ("", "old DeepL Pro domain=law", "No entry with domain=law"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored(compare, store, config, words, problem):
    two_imported(store)
    store.add_seeded("law", [entry("term-law", "tort", "侵权", domain="law")])
    configure(store, config)
    before = contents(store.root)
    result = compare(words)
    assert (result.exit_code, problem in result.output) == (2, True), result.output
    assert contents(store.root) == before


def test_slow_scoring_shows_its_progress(compare, store, monkeypatch):
    monkeypatch.setattr("transjury.analysis.progress.SECONDS_PER_MESSAGE", 0)
    two_imported(store)
    result = compare("Agency draft 2", "DeepL Pro", "judge=false")
    assert result.exit_code == 0
    assert f": {len(ENTRIES)} of {len(ENTRIES)}\n" in result.stderr
