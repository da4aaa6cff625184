"""A new metric needs a row in the table of metrics, and no edit to the dashboard."""

import json
import subprocess
import sys

from tests.builders import add_system, entry

# The stored scores take their fields from the table on import, so this needs a fresh process.
BUILD_WITH_A_NEW_METRIC = """
from transjury_scoring.metrics import METRICS, Metric

METRICS["brevity"] = Metric(
    name="brevity",
    label="Brevity of the text",
    short_label="Brevity",
    miss_label="A wordy text",
    direction="higher",
    scope="style",
    measure=lambda sample: 1 / len(sample.text),
)
from transjury.cli import main

main()
"""


def test_a_new_metric_reaches_every_page_and_download(store, tmp_path):
    term = entry()
    store.add_seeded("test", [term])
    add_system(store, "a:p", [(term, "通货膨胀")])
    site = tmp_path / "site"
    words = ["--root", store.root, "site", "--out", site]
    subprocess.run([sys.executable, "-c", BUILD_WITH_A_NEW_METRIC, *words], check=True)

    (system_page,) = site.glob("system-*.html")
    assert "Brevity of the text" in system_page.read_text("utf-8")
    assert 'show=brevity">25%' in (site / "index.html").read_text("utf-8")
    assert "A wordy text" in (site / "entries.html").read_text("utf-8")
    for table in ("systems", "outputs"):
        rows = json.loads((site / "downloads" / f"{table}.json").read_bytes())
        assert rows[0]["brevity"] == 0.25
