import json
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture
def replay(tmp_path):
    """Run a benchmark on made-up scores in which a higher number is a better system."""
    lines = []
    for item in range(60):
        for n in range(8):
            line = {
                "item": item,
                "system": f"s{n}",
                "source": f"Item {item}.",
                "reference": f"Ding {item}.",
                "translation": f"Sache {item}{'abcdefgh'[(n + item) % 8]}.",
                "score": n + item * n % 5,
                "judge": n + item % (n + 2),
            }
            lines.append(json.dumps(line))
    data = tmp_path / "scores.jsonl"
    data.write_text("\n".join(lines))

    def run(script, options):
        words = [sys.executable, BENCHMARKS / script, data, "--tie", "0.5", "--json"]
        done = subprocess.run([*words, *options.split()], capture_output=True, check=True)
        return json.loads(done.stdout)

    return run


def test_the_replay_finds_an_obvious_order(replay):
    report = replay("votes.py", "--subsets 1 --runs 1 --judge 0.5")
    assert {"saving_vs_arena", "top_right", "top_right_arena"} < report.keys()
    assert report["tau"]["transjury"][-1] > 0.8


def test_an_obvious_decision_takes_few_votes_and_is_right(replay):
    report = replay("decisions.py", "--runs 4 --only no_judge --only judge")
    for setting in ("no_judge", "judge"):
        assert list(report[setting]) == ["2", "4", "8"]
        for figures in report[setting].values():
            assert 20 <= figures["median"] <= figures["p90"] < 400
            assert figures["wrong"] <= 0.25


def test_a_decision_on_a_sample_of_the_items_holds_for_all_of_them(replay):
    report = replay("decisions.py", "--runs 8 --systems 2 --only no_judge --resample")
    assert report["no_judge"]["2"]["wrong"] == 0
    assert report["chances"]["no_judge"]["ending"]["true"] == 1
