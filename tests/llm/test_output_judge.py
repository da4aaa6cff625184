import json
from functools import partial

import pytest

from tests.builders import NOW, entry
from tests.rigs.model_server import Answer, Fault, ModelServer
from tests.suites.cases import errors
from transjury.llm.budget import open_budget
from transjury.llm.executor import Executor
from transjury.llm.output_judge import OutputJudge
from transjury.records.base import digest
from transjury.records.judging import JudgeScore, text_key
from transjury_providers import connect
from transjury_scoring.error_list import ListedError

TERM = entry()


@pytest.fixture
def server():
    with ModelServer(lambda asked: errors("major") if "不" in asked.text else errors()) as running:
        yield running


def judge(store, server, texts, cause="1", stops=None):
    """Return the score of each different text that has one."""
    with open_budget(store, cause, NOW) as budget:
        executor = Executor(budget, partial(connect, environ=server.environ), NOW.date())
        OutputJudge(store).score([(TERM, text) for text in texts], executor, NOW)
    if stops is not None:
        stops += executor.problems.stops
    unusable_first = sorted(store.judge_scores, key=lambda score: score.score is not None)
    scores = {score.text_digest: score.score for score in unusable_first}
    return [scores[digest(text)] for text in dict.fromkeys(texts) if digest(text) in scores]


def test_each_distinct_text_is_paid_for_once(store, server):
    assert judge(store, server, ["通胀", "不", "通胀"]) == [0, -5]
    assert judge(store, server, ["不", "膨胀"]) == [-5, 0]
    assert len(server.asked) == len(list(store.judge_scores)) == 3
    assert set(json.loads(server.asked[0].text)) == {"context", "source", "translation"}
    [listed] = [score.errors for score in store.judge_scores if score.errors]
    assert listed == (ListedError("part 0", "It changes the meaning.", "major"),)


def test_an_unusable_reply_is_stored_as_no_score_and_a_failed_call_is_not_stored(store, server):
    server.respond = lambda asked: "Fine." if "通胀" in asked.text else Fault(400)
    assert judge(store, server, ["通胀", "膨"]) == [None]
    server.respond = lambda asked: errors("minor")
    assert judge(store, server, ["通胀", "膨"]) == [None, -1]


def test_what_the_budget_allowed_is_kept(store, server, monkeypatch):
    monkeypatch.setattr("transjury.llm.pool.MOST_UNSAVED", 6)
    store.config_path.write_text("budget: {per_command: 0.052}")
    texts = [f"第{number}" for number in range(30)]
    stops = []
    judge(store, server, texts, stops=stops)
    assert len(stops) == 1 and "per_command" in stops[0]
    assert 3 < len(list(store.judge_scores)) == len(server.billed) < 30
    assert sum(spend.dollars for spend in store.spending) <= 0.052
    store.config_path.write_text("")
    assert len(judge(store, server, texts, "2")) == len(server.billed) == 30


def test_a_reply_cut_off_by_a_configured_limit_is_asked_again_once_that_is_raised(store, server):
    settings = "models: {claude: {provider: anthropic, id: claude-sonnet-5-6, max_tokens: %d}}"
    server.respond = lambda a: (
        errors("minor") if a.body["max_tokens"] > 100 else Answer("{", "truncated")
    )
    store.config_path.write_text(settings % 100)
    assert judge(store, server, ["通胀"]) == judge(store, server, ["通胀"]) == [None]
    store.config_path.write_text(settings % 900)
    assert judge(store, server, ["通胀"]) == [-1] and len(server.billed) == 2


def test_scores_from_0_to_1_serve_until_a_new_text_has_to_be_compared_with_them(store, server):
    model = OutputJudge(store).model.id
    old = JudgeScore(**text_key(TERM, "通胀")._asdict(), judge=model, score=0.9, at=NOW)
    store.judge_scores.add("old", [old])
    judge(store, server, ["通胀"])
    assert not server.asked
    judge(store, server, ["通胀", "不"])
    assert sorted(json.loads(asked.text)["translation"] for asked in server.asked) == ["不", "通胀"]
