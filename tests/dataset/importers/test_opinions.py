"""`import votes` and `import scores`."""

import json

import pytest

from tests.builders import add_system, entry
from transjury.analysis.corpus import Corpus
from transjury.analysis.items import items_of
from transjury.analysis.judges import judges_of
from transjury.analysis.standings import standings

TAX = entry("term-1", "tax", "税")
RATE = entry("term-2", "rate", "率")
SAME = entry("term-3", "bond", "债券")
VOTES = "entry,system_a,system_b,winner,voter\n"


@pytest.fixture
def run(cli, store, tmp_path):
    """Import a sheet into a benchmark with two systems."""
    store.add_seeded("test", [TAX, RATE, SAME])
    add_system(store, "alpha:default", [(TAX, "税收"), (RATE, "利率"), (SAME, "债券")])
    add_system(store, "DeepL Pro", [(TAX, "税款"), (RATE, "比率"), (SAME, "债券")])

    def run(kind, text, *options):
        path = tmp_path / "sheet.csv"
        path.write_text(text, encoding="utf-8")
        return cli("--root", store.root, "import", kind, path, *options)

    return run


def scores(store):
    [judge] = judges_of(Corpus(store))
    return sorted((key.entry, score.score) for key, score in judge.scores.items())


def test_votes_are_stored_on_the_systems_texts_and_only_once(run, store):
    rows = "term-1,alpha:default,DeepL Pro,a,Ann\nterm-1,deepl pro,alpha,Ｂ,Bo\n"
    assert "New votes: 2" in run("votes", VOTES + rows).output
    again = run("votes", VOTES + rows + "term-1,DeepL Pro,alpha,a,ann\n").output
    assert "Nothing new" in again and "voted on the pair: 3" in again
    stored = {(v.voter.login, v.a.text, v.b.text, v.winner) for v in store.judgments}
    assert stored == {("Ann", "税收", "税款", "a"), ("Bo", "税款", "税收", "b")}
    assert standings(Corpus(store)).head_to_head["alpha:default", "DeepL Pro"].wins == 2


def test_a_vote_may_give_the_texts_and_leave_the_voter_to_the_option(run, store):
    row = {"entry": "term-2", "source": "rate", "a": "比率", "b": "利率", "winner": "tie"}
    assert run("votes", json.dumps(row), "--voter", "Cy").exit_code == 0
    [vote] = store.judgments
    assert (vote.a.text, vote.winner, vote.voter.login) == ("比率", "tie", "Cy")


def test_rows_that_need_no_vote_or_have_none_are_counted(run, store):
    output = run(
        "votes", VOTES + "term-3,alpha,DeepL Pro,a,Ann\nterm-1,alpha,DeepL Pro,,Ann\n"
    ).output
    assert "no winner, which were left out: 1" in output and "need no vote: 1" in output
    assert not list(store.judgments)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("term-9,alpha,DeepL Pro,a,Ann", "no entry has the id 'term-9'"),
        ("term-1,alpha,DeepL Pr,a,Ann", "Did you mean 'DeepL Pro'"),
        ("term-1,alpha,,a,Ann", "the system is empty"),
        ("term-1,alpha,DeepL Pro,left,Ann", "Unknown winner 'left'"),
        ("term-1,alpha,DeepL Pro,a,", "--voter NAME"),
    ],
)
def test_one_bad_vote_names_its_line_and_stores_nothing(run, store, row, cause):
    result = run("votes", f"{VOTES}term-2,alpha,DeepL Pro,a,Ann\n{row}\n")
    assert result.exit_code == 2 and cause in result.output and "sheet.csv:3" in result.output
    assert not list(store.judgments)


def test_scores_take_any_scale_and_a_shared_text_gets_their_mean(run, store):
    rows = "term-1;alpha;−2,5\nterm-1;DeepL Pro;87\nterm-2;alpha;\n"
    rows += "term-3;alpha;1e-1\nterm-3;DeepL Pro;0.3"
    output = run("scores", f"Entry;System;Score\n{rows}", "--judge", "comet").output
    assert "New scores: 3" in output and "left out: 1" in output
    assert scores(store) == [("term-1", -2.5), ("term-1", 87), ("term-3", 0.2)]


def test_importing_scores_again_stores_only_what_changed(run, store):
    run("scores", "entry,system,score\nterm-1,alpha,1\nterm-2,alpha,2", "--judge", "comet")
    again = run("scores", "entry,system,score\nterm-1,alpha,1\nterm-2,alpha,5", "--judge", "COMET")
    assert "New scores: 1" in again.output
    assert scores(store) == [("term-1", 1), ("term-2", 5)]


def test_a_score_that_is_no_number_stores_nothing(run, store):
    result = run("scores", "entry,system,score\nterm-1,alpha,1\nterm-2,alpha,good", "--judge", "j")
    assert result.exit_code == 2 and "not a number" in result.output
    assert not list(store.judge_scores)


def test_a_documents_score_goes_to_its_passages_but_a_vote_needs_a_passage(
    run, cli, store, tmp_path
):
    texts = {
        "en": "# Prices\n\nPrices rose last year.\n\n# Wages\n\nWages did not rise at all.\n",
        "one": "# 价格\n\n去年价格上涨了。\n\n# 工资\n\n工资完全没有上涨。\n",
        "two": "# 价格\n\n价格去年涨了。\n\n# 工资\n\n工资根本没有涨。\n",
    }
    for name, text in texts.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "prices.md").write_text(text, encoding="utf-8")
    cli("--root", store.root, "import", "documents", tmp_path / "en")
    for name in ("one", "two"):
        cli("--root", store.root, "import", "outputs", tmp_path / name, "--system", name)
    corpus = Corpus(store)
    [document] = [each for each in corpus.entries.values() if each.path]
    passages = [item.id for item in items_of(corpus, document)]

    run("scores", "entry,system,score\nprices.md,one,7", "--judge", "j")
    assert len(passages) == 2 and scores(store) == [(each, 7) for each in sorted(passages)]
    [output] = [each for each in corpus.outputs[document.id] if "上涨" in each.text]
    assert judges_of(corpus)[0].of_output(document, output) == 7
    assert "one passage" in run("votes", f"{VOTES}prices.md,one,two,a,Ann").output
    assert "New votes: 1" in run("votes", f"{VOTES}{passages[1]},one,two,a,Ann").output


def test_names_that_look_the_same_are_one_voter(run, store):
    names = ("José Li", "Jose\u0301 Li", "José\u00a0Li", "José  Li")
    run("votes", VOTES + "".join(f"term-1,alpha,DeepL Pro,a,{name}\n" for name in names))
    assert [vote.voter.login for vote in store.judgments] == ["José Li"]
