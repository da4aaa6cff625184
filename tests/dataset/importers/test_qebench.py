import json

import pytest

from tests.builders import entry
from tests.files import contents, replace
from transjury.analysis.corpus import Corpus
from transjury.records.base import digest
from transjury.records.config import LanguagePair
from transjury.setup.init import init
from transjury.store import Store

AT = "2026-04-02T10:00:00+00:00"
GLOSSARY = json.dumps({"terms": [{"en": "inflation", "zh-cn": "通货膨胀"}]})
PROMPT = "{source_lang} {target_lang} {domain} {text}"


def term(id, en, zh, **fields):
    return {"id": id, "en": en, "zh": zh, "domain": "prices", "difficulty": "basic"} | fields


def answer(text, prompt="default", source="inflation", **fields):
    named = {"entry_id": "term-001", "model": "alpha", "prompt_template": prompt}
    return named | {"source_text": source, "translated_text": text} | fields


def vote(a, b, winner, *marks):
    scores = [{"accuracy": mark, "fluency": mark} for mark in marks or (None, None)]
    sides = {"model_a": a, "model_b": b, "score_a": scores[0], "score_b": scores[1]}
    return {"entry_id": "term-001", "winner": winner, "timestamp": AT} | sides


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def checkout(tmp_path):
    context = {"text": "Inflation rose.", "source": "intro.md"}
    consensus = {"type": "consensus", "models": ["alpha:default", "alpha:action-new"]}
    consensus |= {"translation": "通胀", "accuracy": 4, "fluency": 5, "suggestion": "物价上涨"}
    attempt = {"entry_id": "term-001", "attempt": "通胀", "confidence": 4, "timestamp": AT}
    files = {
        "config.yaml": "glossary_path: terms.json\ndomains: [prices, other]\ntargets: {terms: 7}",
        "terms.json": GLOSSARY,
        "prompts/default.txt": PROMPT,
        "prompts/terse.txt": PROMPT + "{glossary}",
        "data/terms/_seed_prices.json": json.dumps(
            [term("term-001", "inflation", "通货膨胀", contexts=[context], source="glossary")]
        ),
        "data/paragraphs/mei.json": json.dumps(
            {
                "version": "1.0",
                "entries": [term("para-001", "Fix $x$.", "设 $x$。", domain="logic")],
            }
        ),
        "results/model-outputs/a-default-1775000000.jsonl": lines(answer("旧", cost_usd=0)),
        "results/model-outputs/a-default-1776000000.jsonl": lines(
            answer("通胀", cost_usd=0.01), answer("过时", source="price inflation")
        ),
        "results/model-outputs/a-new-1776000001.jsonl": lines(answer("通胀", "action-new")),
        "results/judgments/mei.jsonl": lines(
            vote("retired", "human-reference", "a", 10, 1),
            vote("alpha:default", "alpha:terse", "neither", 5, 0),
            consensus | {"entry_id": "term-001", "timestamp": AT},
        ),
        "results/translations/li.jsonl": lines(
            attempt | {"diff_reason": "formal-register"}, attempt
        ),
    }
    for name, text in files.items():
        (tmp_path / "qebench" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "qebench" / name).write_text(text, encoding="utf-8")
    return tmp_path / "qebench"


@pytest.fixture
def store(tmp_path):
    init(tmp_path / "bench", empty=True)
    return Store(tmp_path / "bench")


@pytest.fixture
def bring(cli, store, checkout):
    return lambda: cli("--root", store.root, "import", "qebench", checkout)


def test_everything_is_counted_valid_and_credited(bring, cli, store):
    assert bring().exit_code == 0
    stats = json.loads(cli("--root", store.root, "stats", "--json").output)
    counts = [stats[key] for key in ("entries", "outputs", "judgments", "translations")]
    assert counts == [2, 4, 3, 2]
    assert [(one["login"], one["xp"]) for one in stats["leaderboard"]] == [("mei", 30), ("li", 20)]
    assert cli("--root", store.root, "validate").exit_code == 0
    assert store.scores.files()


def test_entries_config_prompts_glossary_and_forms(bring, store, checkout):
    replace(checkout / "config.yaml", "domains:", "a_fork_added: this\ndomains:")
    bring()
    entries, config = store.entries(), store.config()
    assert (entries["term-001"].origin, entries["term-001"].author) == ("glossary", None)
    assert entries["term-001"].contexts[0].origin == "intro.md"
    assert entries["para-001"].features == ("math",)
    assert (config.domains, config.targets.terms) == (("prices", "other", "logic"), 7)
    assert "# How many entries you aim for." in store.config_path.read_text()
    assert store.prompt("default") == PROMPT
    assert [each.target for each in store.glossary().terms] == ["通货膨胀"]
    assert '"logic"' in (store.root / ".github/ISSUE_TEMPLATE/term.yml").read_text()


def test_every_system_named_exists(bring, store):
    bring()
    assert {(each.name, each.kind, each.shown_glossary) for each in store.systems} == {
        ("alpha:default", "imported", False),
        ("alpha:action-new", "imported", True),
        ("alpha:terse", "imported", True),
        ("retired", "imported", False),
    }


def test_voters_see_the_latest_output_of_the_present_source(bring, store):
    assert "changed or gone: 1" in bring().output
    assert set(Corpus(store).system_texts("term-001").values()) == {"通胀"}
    outputs = {output.text: output for output in store.outputs}
    assert (outputs["旧"].repeat, outputs["旧"].cost) == (1, None)
    assert outputs["过时"].source_digest == digest("price inflation")


def test_judgments_of_each_kind_and_reasons(bring, store):
    bring()
    early, later, shared = store.judgments
    assert (early.a.accuracy, early.b.accuracy, early.b.is_reference) == (5, 0, True)
    assert (later.winner, later.a.fluency, later.b.fluency) == ("neither", 5, 0)
    assert (shared.via, shared.a.text, shared.note) == ("consensus", "通胀", "物价上涨")
    assert shared.a.system != shared.b.system
    (why,) = store.explanations
    assert (why.reason, why.note) == ("register", "formal-register")
    assert why.translation == next(iter(store.translations)).id


def test_a_second_import_changes_nothing_and_a_later_one_adds_what_is_new(bring, store, checkout):
    bring()
    before = contents(store.root)
    assert "Nothing new" in bring().output
    assert contents(store.root) == before
    with (checkout / "results/judgments/mei.jsonl").open("a") as log:
        log.write(lines(vote("alpha:default", "retired", "b")))
    assert bring().output.startswith("New judgments: 1\n")


def test_edits_made_before_and_after_are_kept(bring, store):
    replace(store.config_path, "  - finance", "  - law  # ours")
    replace(store.config_path, "terms: 500", "terms: 9")
    (store.prompts_folder / "default.txt").write_text("mine " + PROMPT)
    assert "Kept your prompts, which differ from qebench's: default." in bring().output
    assert {"law", "prices"} < set(store.config().domains)
    assert store.config().targets.terms == 9
    replace(store.config_path, "  - other\n", "")
    replace(store.root / "data/terms/_seed_qebench.json", "通货膨胀", "通胀")
    assert "Kept your entries, which differ from qebench's: term-001." in bring().output
    assert store.entries()["term-001"].reference == "通胀"
    assert store.prompt("default").startswith("mine")
    assert "other" not in store.config().domains
    assert "# ours" in store.config_path.read_text()


def test_an_entry_that_was_here_already_is_pointed_out(bring, store):
    store.add_seeded("ours", [entry("term-ours", "Inflation")])
    assert "twice, under two ids: term-001." in bring().output
    assert {"economics", "prices"} < set(store.config().domains)


@pytest.mark.parametrize("edited", [False, True])
def test_the_starter_glossary_gives_way_unless_it_was_edited(cli, checkout, tmp_path, edited):
    init(root := tmp_path / "starter")
    if edited:
        replace(root / "data/glossary-source.json", '"terms"', '"by": "us", "terms"')
    output = cli("--root", root, "import", "qebench", checkout).output
    assert ("Kept your glossary_path" in output) == edited
    assert (len(Store(root).glossary().terms) > 1) == edited


def test_damage_is_named_and_nothing_is_written(bring, store, checkout):
    replace(checkout / "results/judgments/mei.jsonl", '"neither"', '"both"')
    replace(checkout / "data/terms/_seed_prices.json", '"basic"', '"easy"')
    before, result = contents(store.root), bring()
    assert result.exit_code == 2
    assert "mei.jsonl:2: judgment.winner" in result.output
    assert "_seed_prices.json:1: 0.difficulty" in result.output
    assert contents(store.root) == before


def test_a_glossary_that_cannot_be_fetched_stops_nothing_else(bring, store, checkout, web):
    replace(checkout / "config.yaml", "terms.json", web.url)
    web.status = 503
    result = bring()
    assert (result.exit_code, len(store.entries())) == (0, 2)
    assert "The glossary was not imported" in result.output
    assert store.config().glossary_path == web.url
    (checkout / ".cache").mkdir()
    (checkout / ".cache/glossary.json").write_text(GLOSSARY)
    assert "cached copy" in bring().output
    assert store.glossary().origin == web.url


def test_what_cannot_be_imported_is_refused(cli, checkout, tmp_path):
    init(tmp_path / "french", pair=LanguagePair(target="fr"))
    for root, path, reason in [
        (tmp_path / "french", checkout, "translates en to zh-cn, but this benchmark en to fr"),
        (tmp_path / "french", tmp_path, "not a qebench checkout"),
        (checkout, checkout, "cannot be converted in place"),
    ]:
        assert reason in cli("--root", root, "import", "qebench", path).output


def test_human_scores_stay_with_their_entry(cli, store, checkout):
    scored = term("sent-001", "It rose.", "它上升了。", source="a.md", human_scores={"accuracy": 9})
    (checkout / "data/sentences").mkdir()
    (checkout / "data/sentences/_seed.json").write_text(json.dumps([scored]))
    assert cli("--root", store.root, "import", "qebench", checkout).exit_code == 0
    assert store.entries()["sent-001"].origin == "a.md; human scores: accuracy 9"
