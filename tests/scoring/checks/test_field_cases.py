"""Model-written inputs of the kinds that users of similar tools have reported."""

import json
from pathlib import Path

import pytest

from tests.scoring.samples import report

LINES = Path(__file__).with_name("field_cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_field_case(case):
    result = report(case["source"], case["translation"], case["target_lang"], case["source_lang"])
    if case["expect"] == "finding":
        assert result.faults_and_warnings
    else:
        assert result.ok == (case["expect"] == "ok")
