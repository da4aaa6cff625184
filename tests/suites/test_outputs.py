import json
from functools import partial

import pytest

from tests.builders import NOW, entry
from tests.rigs.model_server import Fault
from tests.suites.cases import marks
from transjury.llm.budget import open_budget
from transjury.records.errors import UserError
from transjury.suites.outputs import judge_outputs
from transjury_providers import connect

TERM = entry()


def judge(store, server, texts, cause="1"):
    with open_budget(store, cause, NOW) as budget:
        pairs = [(TERM, text) for text in texts]
        connecting = partial(connect, environ=server.environ)
        scores = judge_outputs(store, pairs, budget=budget, connect=connecting, now=NOW)
    return [score.score for score in scores]


def test_each_distinct_text_is_paid_for_once(store, server):
    assert judge(store, server, ["通胀", "不", "通胀"]) == [0.9, 0.1]
    assert judge(store, server, ["不", "膨胀"]) == [0.1, 0.9]
    assert len(server.asked) == len(list(store.judge_scores)) == 3
    assert json.loads(server.asked[0].text)["reference"] == TERM.reference


def test_an_unusable_reply_is_stored_as_no_score_and_a_failed_call_is_not_stored(store, server):
    server.respond = lambda asked: "Fine." if "通胀" in asked.text else Fault(400)
    assert judge(store, server, ["通胀", "膨"]) == [None]
    server.respond = lambda asked: marks(1)
    assert judge(store, server, ["通胀", "膨"]) == [None, 1]


def test_what_the_budget_allowed_is_kept(store, server, monkeypatch):
    monkeypatch.setattr("transjury.runs.calling._SAVE_AT", 3)
    store.config_path.write_text("budget: {per_command: 0.052}")
    texts = [f"第{number}" for number in range(30)]
    with pytest.raises(UserError, match=r"scored \d+ of 30 texts.*per_command"):
        judge(store, server, texts)
    assert 3 < len(list(store.judge_scores)) == len(server.billed) < 30
    assert sum(spend.dollars for spend in store.spending) <= 0.052
    store.config_path.write_text("")
    assert len(judge(store, server, texts, "2")) == len(server.billed) == 30
