"""Stored scores and their means follow the table of metrics."""

import json
import subprocess
import sys

from tests.builders import add_system, entry
from transjury.analysis.scorecards import refresh_scores

FORMAT_1_LINE = {
    "format": 1,
    "keys": ["0123456789abcdef"],
    "faults": ["link"],
    "findings": [
        {"kind": "link", "line": 1, "source_line": 2, "problem": "A", "expected": "b", "found": ""}
    ],
    "directive_balance": True,
    "fence_consistency": False,
    "code_block_integrity": True,
    "fullwidth_punctuation": 0.5,
    "directive_spacing": 1.0,
    "glossary": 0.0,
    "chrf": 52.25,
    "overlap": 0.75,
    "exact": False,
}
WITH_ONE_MORE_ROW = """
import pathlib, sys
from transjury_scoring.metrics import METRICS, Metric
METRICS["length"] = Metric(
    name="length", label="Length", direction="lower", scope="style",
    measure=lambda sample: len(sample.prose) / 3, decimals=1,
)
from transjury.analysis.corpus import Corpus
from transjury.analysis.scorecards import Scorecards, refresh_scores
from transjury.store import Store
store = Store(pathlib.Path(sys.argv[1]))
print(refresh_scores(store), [line.length for line in store.scores])
print(Scorecards(Corpus(store)).summarise(store.outputs).means["length"].value)
"""


def test_a_line_of_format_1_opens_and_is_written_back_whole(store):
    line = json.dumps(FORMAT_1_LINE, separators=(",", ":")) + "\n"
    path = store.scores.path("old")
    path.parent.mkdir(parents=True)
    path.write_text(line)
    (scores,) = store.scores
    assert (scores.chrf, scores.exact, scores.findings[0].source_line) == (52.25, False, 2)
    written = json.loads(store.scores.serialise([scores]))
    findings = [finding | {"is_warning": False} for finding in FORMAT_1_LINE["findings"]]
    assert written == FORMAT_1_LINE | {"findings": findings, "fault_count": 0, "warnings": []}


def test_a_new_row_is_computed_stored_and_averaged(store):
    store.add_seeded("test", [entry()])
    add_system(store, "alpha:default", [(entry(), "通货膨胀")])
    refresh_scores(store)
    command = [sys.executable, "-c", WITH_ONE_MORE_ROW, store.root]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["True", "[1.3]", "1.3"]
