"""Do a system that changes nothing, and one that rewrites everything, score below a real update?

    python benchmarks/updates.py DATA/updates

The folder holds old-en, new-en, old-zh and new-zh. The merged update (new-zh) is entered as a
system and not as a reference, so the scores do not know it. The rewriter is the merged update with
each block of prose reworded: it makes every change, keeps all code, and is otherwise perfect.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.analysis.item_list import ItemList
from transjury.analysis.scorecards import Scorecards, Summary
from transjury.reports import percent
from transjury.store import Store
from transjury_scoring.documents import parse
from transjury_scoring.metrics import METRICS

SYSTEMS = ("merged", "nothing", "rewriter")
UPDATE_METRICS = [metric for metric in METRICS.values() if metric.scope == "update"]
CHINESE_LETTER = re.compile("[一-鿿]")


def reworded(document: str) -> str:
    """Return a document with one more letter in each block of prose, the least rewrite."""
    lines = document.split("\n")
    for block in parse(document):
        if block.kind in ("paragraph", "item", "heading"):
            line = lines[block.line - 1]
            lines[block.line - 1] = CHINESE_LETTER.sub(r"且\g<0>", line, count=1)
    return "\n".join(lines)


def build(data: Path, work: Path) -> Corpus:
    """Import the updates and the three systems through the command line."""
    root = work / "benchmark"
    root.mkdir()
    (root / "config.yaml").write_text("language_pair: {source: en, target: zh-cn}\n")
    rewritten = work / "rewritten"
    rewritten.mkdir()
    for path in (data / "new-zh").glob("*.md"):
        text = reworded(path.read_text(encoding="utf-8"))
        (rewritten / path.name).write_text(text, encoding="utf-8")

    command = [sys.executable, "-m", "transjury", "--root", root, "import"]
    versions = [data / "old-en", data / "new-en", data / "old-zh"]
    subprocess.run([*command, "updates", *versions], check=True)
    for name, folder in zip(SYSTEMS, (data / "new-zh", data / "old-zh", rewritten), strict=True):
        subprocess.run([*command, "outputs", folder, "--system", name], check=True)
    return Corpus(Store(root))


def summaries(corpus: Corpus, cards: Scorecards, path: str | None = None) -> dict[str, Summary]:
    """Return each system's scores on the updates of one document, or of all."""
    by_system = defaultdict(list)
    for entry in corpus.entries.values():
        if path in (None, entry.path):
            for output in corpus.outputs[entry.id]:
                by_system[corpus.names[output.system]].append(output)
    return {name: cards.summarise(by_system[name]) for name in SYSTEMS}


def report(corpus: Corpus) -> bool:
    """Print the scores, and say whether the merged update is ahead of both others."""
    cards = Scorecards(corpus)
    items = list(ItemList(corpus))
    ids = {name: system for system, name in corpus.names.items()}
    overall = summaries(corpus, cards)
    labels = [metric.short_label for metric in UPDATE_METRICS]
    print("\n| System |", " | ".join([*labels, "Intact", "Lost without a vote"]), "|")
    for name, summary in overall.items():
        cells = [percent(summary.means[metric.name].value) for metric in UPDATE_METRICS]
        cells.append(percent(summary.fidelity.value))
        cells.append(f"{sum(ids[name] in item.failed for item in items)} of {len(items)}")
        print(f"| {name} |", " | ".join(cells), "|")

    print("\n| Update score |", " | ".join(SYSTEMS), "|")
    for path in sorted({entry.path for entry in corpus.entries.values()}):
        of_document = summaries(corpus, cards, path).values()
        cells = [percent(summary.update_score.value) for summary in of_document]
        print(f"| {path} |", " | ".join(cells), "|")
    merged, *others = (summary.update_score.value or 0 for summary in overall.values())
    return merged > max(others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data.resolve()
    with tempfile.TemporaryDirectory() as work:
        is_ahead = report(build(data, Path(work)))
    sys.exit(0 if is_ahead else "The merged update is not ahead of both other systems.")


if __name__ == "__main__":
    main()
