"""What models, programs, the judge and voters are shown of an update."""

import json
import sys

import pytest

from tests.builders import NOW, add_system, entry
from tests.handlers.harness import ANA, Bench
from tests.rigs.model_server import ModelServer
from tests.updates import texts as t
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.analysis.evidence import Evidence
from transjury.analysis.items import passages_of
from transjury.dashboard.vote_pairs import describe_pairs
from transjury.llm.output_judge import OutputJudge
from transjury.voting.decks import renew_deck
from transjury.voting.pairs import make_pair

UPDATE = t.update()


def add_update(store):
    store.add_seeded("test", [UPDATE])
    add_system(store, "good", [(UPDATE, t.NEW_ZH)])
    add_system(store, "idle", [(UPDATE, t.OLD_ZH)])
    return passages_of(Corpus(store), UPDATE)[0]


@pytest.fixture
def run(store, cli):
    store.add_seeded("terms", [entry()])
    asked = []

    def answer(request):
        asked.append(request.text)
        return t.NEW_ZH

    with ModelServer(answer) as server:
        yield lambda words: (
            cli("--root", store.root, *words.split(), env=server.environ).output,
            asked,
        )


def test_the_update_prompt_gets_the_old_texts_and_only_updates(store, run):
    store.add_seeded("test", [UPDATE])
    said, [asked] = run("benchmark model=openai prompt=update")
    assert all(text in asked for text in (t.OLD, t.OLD_ZH, t.NEW))
    assert "Update score" in said
    said, asked = run("compare openai:update openai:default judge=false")
    assert "translates each update afresh" in " ".join(said.split())
    assert len(asked) == 2 and t.OLD_ZH not in asked[1]


def test_a_prompt_that_does_not_fit_costs_nothing(run):
    said, _ = run("benchmark model=openai prompt=update")
    assert "import updates" in said
    said, asked = run("compare openai:update openai:default type=term")
    assert "fits only updates. Give type=update" in said
    assert not asked


def test_a_program_gets_the_old_texts(store, run):
    store.add_seeded("test", [UPDATE])
    program = "import json,sys; e=json.load(sys.stdin); print(e['old_text'], e['old_translation'])"
    model = {"provider": "command", "command": [sys.executable, "-c", program], "version": "1"}
    store.config_path.write_text(json.dumps({"domains": ["economics"], "models": {"own": model}}))
    said, _ = run("benchmark model=own type=update")
    assert [output.text for output in store.outputs] == [f"{t.OLD} {t.OLD_ZH}"], said


def test_the_judge_sees_only_the_change(store):
    [planned] = OutputJudge(store).planned_calls([(add_update(store), t.FALLS_ZH)])
    shown = json.loads(planned.call.turns[0].text)
    texts = shown["old_source"], shown["source"], shown["old_translation"]
    assert texts == (t.RISES, t.FALLS, t.RISES_ZH)


def test_the_voting_page_marks_the_change_in_both_sources(store):
    add_update(store)
    renew_deck(Corpus(store), NOW)
    corpus = Corpus(store)
    [pair] = describe_pairs(corpus, current_deck(corpus))
    assert "<mark>fall</mark>" in pair["rendered"][0]
    assert "<mark>rise</mark>" in pair["contexts"][-1].html
    assert "Central" not in str(pair)


def test_a_judging_issue_shows_the_change_and_its_vote_counts(tmp_path, said):
    bench = Bench(tmp_path, entries=0, systems=(), open_pairs=0)

    def add():
        pair = make_pair(add_update(bench.store), t.FALLS_ZH, t.RISES_ZH, NOW)
        bench.store.pairs.add(pair.id, [pair])

    bench.push(add)
    number = bench.pair()
    said("update_pair", bench.github.issues[number].body.partition("\n")[2])
    bench.github.react(number, "rocket", by=ANA)
    bench.count()
    assert len(Evidence(Corpus(bench.store)).counted) == 1
