"""Replay real updates of a translation through `transjury check --baseline`.

    python benchmarks/gate.py FOLDER

FOLDER holds old-en, new-en, old-zh and new-zh, with the same file names in each.
"""

import re
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

FAULT = re.compile(r".*?:(?P<line>\d+): \w+: ")


def check(folder: Path, age: str, name: str, *options: str) -> list[int]:
    """Return the line of each fault that the command reports."""
    files = [str(folder / f"{age}-{language}" / name) for language in ("en", "zh")]
    command = [sys.executable, "-m", "transjury", "check", *files, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    faults = [FAULT.match(line) for line in done.stdout.splitlines()]
    return [int(fault["line"]) for fault in faults if fault]


def untouched_lines(folder: Path, name: str) -> set[int]:
    """Return the lines of the new translation that the update did not write."""
    old = (folder / "old-zh" / name).read_text("utf-8").split("\n")
    new = (folder / "new-zh" / name).read_text("utf-8").split("\n")
    lines: set[int] = set()
    for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        lines.update(range(block.b + 1, block.b + block.size + 1))
    return lines


def main(folder: Path) -> None:
    print("| Update | Faults | On untouched lines | With a baseline | On untouched lines |")
    print("|---|--:|--:|--:|--:|")
    for path in sorted((folder / "new-zh").iterdir()):
        with tempfile.TemporaryDirectory() as scratch:
            baseline = ("--baseline", str(Path(scratch) / "baseline.jsonl"))
            check(folder, "old", path.name, *baseline, "--update-baseline")
            new_faults = check(folder, "new", path.name, *baseline)
        untouched = untouched_lines(folder, path.name)
        cells = [path.stem]
        for faults in (check(folder, "new", path.name), new_faults):
            cells += [str(len(faults)), str(sum(line in untouched for line in faults))]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
