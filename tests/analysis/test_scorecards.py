import subprocess
import sys
from dataclasses import replace

import pytest

from tests.builders import add_system, entry, output, system
from transjury.analysis import scorecards, scorer, scoring_job
from transjury.analysis.corpus import Corpus
from transjury.analysis.mean import Mean
from transjury.analysis.scorecards import Scorecards, refresh_scores
from transjury.records.glossary import Glossary, GlossaryTerm

TERM = entry("term-1", "Taylor series", "泰勒级数", alternatives=("泰勒展开式",))
SENTENCE = entry("sentence-1", "The Taylor series of $f$ converges.", "$f$ 的泰勒级数收敛。")
PAGE = "# 泰勒级数\n\n泰勒级数是用多项式逼近函数的方法。\n\n## 定义\n\n见下文。"


@pytest.fixture
def bench(store):
    store.add_seeded("test", [TERM, SENTENCE])
    store.save_glossary(Glossary(terms=[GlossaryTerm(source="Taylor series", target="泰勒级数")]))
    add_system(store, "alpha:default", [(TERM, "泰勒级数"), (SENTENCE, "$g$ 的泰勒级数收敛。")])
    return store


def cards(store):
    return Scorecards(Corpus(store))


def stored(store):
    return {path: path.read_bytes() for path in store.scores.files()}


def test_the_reference_gets_full_marks_and_the_rest_is_not_applicable(bench):
    scores = cards(bench).of(TERM, "泰勒级数")
    assert (scores.ok, scores.chrf, scores.exact, scores.glossary) == (True, 100, True, 1)
    assert scores.directive_balance is scores.fence_consistency is None
    assert scores.code_block_integrity is scores.fullwidth_punctuation is None


def test_a_page_about_a_term_is_flagged_and_not_compliant(bench):
    scores = cards(bench).of(TERM, PAGE)
    assert (scores.faults, scores.glossary, scores.exact) == (("page",), 0, False)


def test_an_accepted_alternative_complies_in_a_sentence_too(bench):
    assert cards(bench).of(TERM, "泰勒展开式").exact
    assert cards(bench).of(SENTENCE, "$f$ 的泰勒展开式收敛。").glossary == 1
    assert cards(bench).of(SENTENCE, "$f$ 的泰勒数列收敛。").glossary == 0


def test_copied_markup_earns_no_closeness(bench):
    scores = cards(bench).of(SENTENCE, SENTENCE.source)
    assert (scores.faults, scores.chrf, scores.overlap) == (("untranslated",), 0, 0)


@pytest.mark.parametrize(("reference", "ok"), [("Robert Solow", True), ("罗伯特·索洛", False)])
def test_a_name_may_be_kept_where_the_reference_keeps_it(bench, reference, ok):
    assert cards(bench).of(entry("term-2", "Robert Solow", reference), "Robert Solow").ok is ok


def test_a_summary_counts_what_each_mean_applies_to(bench):
    alpha = system("alpha:default")
    stale = output(alpha, entry("term-1", "an older source"), "旧")
    refused = output(alpha, TERM, "", status="refused")
    summary = cards(bench).summarise([*bench.outputs, stale, refused])
    assert summary.fidelity == Mean(1 / 3, 3)
    assert summary.faults == {"inline_math": 1, "refusal": 1}
    assert (summary.exact, summary.glossary) == (Mean(1, 1), Mean(1, 2))
    assert summary.code_block_integrity == Mean(None, 0)


@pytest.mark.parametrize(
    ("fields", "shown"),
    [({}, 0), ({"shown_glossary": True}, 1), ({"prompt_text": "taylor series: 泰勒级数"}, 1)],
)
def test_answers_that_stood_in_the_prompt_are_marked(bench, fields, shown):
    beta = system("beta:new", **fields)
    bench.systems.add(beta.id, [beta])
    outputs = [output(beta, TERM, "泰勒级数"), output(beta, SENTENCE, SENTENCE.reference)]
    assert cards(bench).summarise(outputs).shown_answers == shown


def test_a_second_refresh_writes_nothing(bench):
    used = cards(bench)
    assert used.refresh()
    before = stored(bench)
    assert not used.refresh() and not refresh_scores(bench)
    assert stored(bench) == before


def test_stored_scores_and_findings_need_no_parser(bench):
    refresh_scores(bench)
    script = f"""
import sys, pathlib
from transjury.analysis.corpus import Corpus
from transjury.analysis.scorecards import Scorecards
from transjury.store import Store
corpus = Corpus(Store(pathlib.Path({str(bench.root)!r})))
(output,) = corpus.outputs["sentence-1"]
(finding,) = Scorecards(corpus).findings(corpus.entries["sentence-1"], output.text)
print(finding.found, "markdown_it" in sys.modules, "rapidfuzz" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["$g$", "False", "False"]


@pytest.mark.parametrize("change", ["version", "glossary", "reference", "config", "damage"])
def test_old_scores_are_replaced(bench, monkeypatch, change):
    refresh_scores(bench)
    if change == "version":
        monkeypatch.setattr(scorecards, "SCORER_VERSION", -1)
    elif change == "glossary":
        bench.save_glossary(Glossary())
    elif change == "reference":
        bench.update_entries([TERM.model_copy(update={"reference": "泰勒数列"})])
    elif change == "config":
        bench.config_path.write_text("checks: {ignore: [inline_math]}")
    else:
        bench.scores.files()[0].write_text("{")
    before = stored(bench)
    assert refresh_scores(bench)
    assert stored(bench) != before
    assert sum(len(line.keys) for line in bench.scores) == 2


def test_two_writers_of_the_same_scores_leave_one_copy_after_a_refresh(bench):
    first, second = cards(bench), cards(bench)
    first.summarise(bench.outputs)
    second.of(TERM, "泰勒级数")
    assert first.save() and second.save() and not first.save()
    assert refresh_scores(bench)
    assert sum(len(line.keys) for line in bench.scores) == 2


def test_a_job_shared_among_processes_scores_the_same(bench, monkeypatch):
    add_system(bench, "beta:default", [(TERM, PAGE), (SENTENCE, SENTENCE.reference)])
    alone = cards(bench).summarise(bench.outputs)
    monkeypatch.setattr(scoring_job, "_TASKS_FOR_PROCESSES", 2)
    monkeypatch.setattr(scoring_job, "_TEXTS_PER_TASK", 1)
    monkeypatch.setattr(scoring_job.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(scorer.Scorer, "score_many", None)  # Only other processes can score now.
    assert refresh_scores(bench)
    assert cards(bench).summarise(bench.outputs) == alone


KILLED_JOB = """
import os, sys
from pathlib import Path
from transjury.analysis import scoring_job
from transjury.store import Store

os.cpu_count = lambda: 2
scoring_job._TEXTS_PER_TASK = 1
store = Store(Path(sys.argv[1]))
job = scoring_job.ScoringJob(store.config(), [])
for number in range(10):
    job.add(store.entries()["term-1"], str(number))
print(len(list(job.scores())), flush=True)
os._exit(9)
"""


def test_no_scoring_process_outlives_a_killed_command(bench):
    command = [sys.executable, "-c", KILLED_JOB, bench.root]
    # The output ends only when every process that shares it has ended.
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (ended.returncode, ended.stdout) == (9, "10\n")


def test_stored_scores_are_the_computed_ones_and_a_damaged_line_spoils_no_other(bench, monkeypatch):
    texts = [(TERM, "泰勒级数"), (SENTENCE, "$g$ 的泰勒级数收敛。")]
    computed = [cards(bench).of(*each) for each in texts]
    refresh_scores(bench)
    [path] = bench.scores.files()
    path.write_text(path.read_text("utf-8").replace('"fault_count":1', '"fault_count":'), "utf-8")

    scored_again = []
    score = scorer.Scorer.score

    def noting_score(self, entry, text):
        scored_again.append(entry)
        return score(self, entry, text)

    monkeypatch.setattr(scorer.Scorer, "score", noting_score)
    assert [replace(cards(bench).of(*each), keys=()) for each in texts] == computed
    assert scored_again == [SENTENCE]
    assert refresh_scores(bench)
    assert sum(len(line.keys) for line in bench.scores) == 2
