"""`/benchmark` on a pull request: old against new, on the same entries."""

import json

import pytest

from tests.analysis.test_items import CHINESE, SOURCE, text
from tests.builders import NOW, entry
from tests.runs.harness import ENTRIES, PLAIN_PROMPT, TERMS, translate, write_prompt
from transjury.analysis.corpus import Corpus
from transjury.llm.budget import open_budget
from transjury.llm.executor import Executor
from transjury.llm.prompts import prompt_text
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.records.judgments import Pair
from transjury.reports import MAX_REPORT_LENGTH, Table
from transjury.runs.options import parse_benchmark
from transjury.runs.plan import plan_run
from transjury.runs.regressions import WorseOutput
from transjury.runs.report import RunReport
from transjury.runs.run import Job
from transjury.runs.steps import approve, carry_out
from transjury_providers import connect

CHANGED = {"prompts/default.txt": "Be chatty. " + PLAIN_PROMPT}


@pytest.fixture
def trial(store, server):
    def run(files, words=""):
        with open_budget(store, "1", NOW) as budget:
            executor = Executor(budget, lambda model: connect(model, server.environ), NOW.date())
            plan = plan_run(store, parse_benchmark(words, store, files), Job("1", NOW), executor)
            approve(plan)
            return carry_out(plan)

    server.respond = lambda asked: (
        f"# @team\n\n{translate(asked)}\n\n[x](y)" if "chatty" in asked.system else translate(asked)
    )
    return run


def test_the_report_shows_what_a_prompt_broke(trial):
    outcome = trial(CHANGED)
    intact, glossary, chrf, exact, cost = outcome.tables[0].rows
    assert exact[:3] == ("Exact terms", "100.0%", "0.0%")
    assert (intact[1], intact[2], intact[-1]) == ("100.0%", "0.0%", "worse")
    assert (glossary[-1], chrf[-1], cost[-1]) == ("too few entries", "worse", "cheaper")
    assert len(outcome.regressions) == 5 and outcome.regressions[0].after.startswith("# @team")


def test_a_documents_regression_shows_the_passage_that_broke(trial, store, server):
    store.add_seeded("documents", [entry("document-1", text(*SOURCE), "")])
    good = text(*CHINESE)
    server.respond = lambda asked: good.replace("$t$", "$s$") if "chatty" in asked.system else good
    outcome = trial(CHANGED, "type=document")
    [regression] = outcome.regressions
    assert (regression.source, regression.before) == (SOURCE[3], CHINESE[3])
    [table] = [table for table in outcome.tables if table.title == "Documents"]
    assert sorted(row[2] for row in table.rows) == ["0%", "100%"]


def test_nothing_in_a_report_comes_alive(said):
    rows = [("@me|:x", "$0.10", "99.5%")]
    outcome = RunReport(
        "done",
        ["11 of 12 answers are in. This command spent $0.14."],
        problems=["HTTP 400: see https://example.com, @team <b>#1</b>"],
        notes=["gpt-4o retires on 2027-01-14; use gpt-6.2-sol."],
        tables=[
            Table("Cost", ("System", "Each", "Intact"), rows, "Paired on 12 entries.", "a:*b*")
        ],
        regressions=[
            WorseOutput("a:*b*", "term-1", "now broken: page", "$x$", "甲", "# @team\n\n乙")
        ],
    )
    said("report", outcome.markdown)


def test_a_trial_competes_nowhere_and_is_free_once_merged(trial, benchmark, store, server):
    trial(CHANGED)
    assert not Corpus(store).systems and not Corpus(store).outputs
    write_prompt(store, "default", CHANGED["prompts/default.txt"])
    benchmark("model=claude")
    assert len(server.billed) == 24 and len(Corpus(store).system_texts("term-0")) == 1


def test_a_batchs_discount_is_not_taken_for_a_change(trial, benchmark, store):
    for _ in range(2):
        benchmark("model=claude batch=true")
    shorter = prompt_text(store, "default").replace("The ", "")
    assert trial({"prompts/default.txt": shorter}).tables[0].rows[-1][-1] == "cheaper"


def test_no_output_of_an_open_pair_is_shown(trial, store):
    for each in ENTRIES[1:]:
        fields = {"source": each.source, "a": "甲", "b": "乙", "created": NOW}
        store.pairs.add(each.id, [Pair(id=each.id, entry=each.id, **fields)])
    assert [each.entry for each in trial(CHANGED).regressions] == ["term-0"]


def test_both_sides_are_held_to_the_proposed_glossary(trial, store, server):
    terms = (GlossaryTerm(source="inflation", target="通胀"), *TERMS[1:])
    server.respond = lambda a: (
        translate(a).replace("通货膨胀", "通胀") if "→ 通胀" in a.text else translate(a)
    )
    files = {"data/glossary.json": Glossary(terms=terms).model_dump_json()}
    glossary = trial(files, "prompt=action-matches").tables[0].rows[1]
    assert glossary[:3] == ("Glossary", "70.0%", "100.0%")
    assert len(server.billed) == 12 + 2 and store.glossary().terms == TERMS


def test_a_pull_request_cannot_empty_the_glossary(trial, server):
    with pytest.raises(Exception, match="glossary is empty"):
        trial({"data/glossary.json": json.dumps({"terms": []})})
    assert not server.asked


def test_a_report_always_fits_a_comment():
    long = WorseOutput("s", "e", "why", *["\x01" * 600] * 3)
    report = RunReport("done", ["Done."], regressions=[long] * 9).markdown
    assert MAX_REPORT_LENGTH / 2 < len(report) <= MAX_REPORT_LENGTH
