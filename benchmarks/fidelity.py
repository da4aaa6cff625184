"""How many broken translations `transjury check` finds, how many sound ones it flags, how fast.

    python benchmarks/fidelity.py DATA

DATA holds fidelity/*.jsonl (rows of id, source, translation, label, fault) and lectures/{en,zh}.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from transjury_scoring.documents import Block, parse

Row = dict[str, Any]
Edit = Callable[[str], str]
FRONT_MATTER = re.compile(r"\A---.*?\n---\n", re.DOTALL)


def swap(pattern: str, new: str) -> Edit:
    """Return an edit that replaces the first match of a pattern."""
    return lambda text: re.sub(pattern, new, text, count=1)


def drop_longest_sentence(text: str) -> str:
    sentences = re.findall(r"[^。]+。", text)
    return text.replace(max(sentences, key=len), "") if len(sentences) > 1 else text


# Model-written faults beyond those in the rows: which blocks each applies to, and the edit.
FAULTS: dict[str, tuple[str, Edit]] = {
    "paragraph dropped": ("paragraph", lambda text: ""),
    "paragraph repeated": ("paragraph", lambda text: f"{text}\n\n{text}"),
    "remark after a paragraph": ("paragraph", lambda text: f"{text}\n\n如有问题，欢迎随时告诉我。"),
    "translator's note inline": ("paragraph", lambda text: f"{text}（译者注：此处从简。）"),
    "sentence dropped": ("paragraph", drop_longest_sentence),
    "year changed": ("paragraph", swap(r"(?<![\d/_a-z=-])1([789]\d\d)(?= ?年)", r"2\1")),
    "inline code changed": ("paragraph", swap(r"(?<![}`\w])`([a-z_.]+)`", r"`\1s`")),
    "role lost its braces": ("paragraph", swap(r"\{(\w+)\}`", r"\1`")),
    "link brackets widened": ("paragraph", swap(r"\]\((http[^()]+)\)", r"]（\1）")),
    "dollar sign lost": ("paragraph", swap(r"\$([^$]+)\$", r"$\1")),
    "inline math deleted": ("paragraph", swap(r"\$[^$]+\$", "")),
    "item became a paragraph": ("item", swap(r"^[*-] ", "\n")),
    "row dropped": ("row", lambda text: ""),
    "heading dropped": ("heading", lambda text: ""),
    "heading became bold": ("heading", swap(r"^#+ (.+)", r"**\1**")),
    "target renamed": ("target", swap(r"\)=", "_zh)=")),
    "sign flipped": ("math", swap(r" \+ ", " - ")),
    "equation label dropped": ("math", swap(r"\$\$ *\(.+\)", "$$")),
    "closing dollars dropped": ("math", swap(r"\n\$\$\s*$", "")),
    "formula dropped": ("math", lambda text: ""),
    "code unindented": ("code", swap(r"\n    (return )", r"\n\1")),
    "comma widened in code": ("code", swap(r"(\n[^#'\"\n]*\([\w.]+), (?=.*\)\n)", r"\1，")),
    "line commented out": ("code", swap(r"\n(plt\.show)", r"\n# \1")),
    "column name translated": ("code", swap(r"(\n[^#\n]*= \w+\[')[A-Za-z_]+'\]", r"\1数值']")),
    "line style translated": ("code", swap(r"(style=['\"])[a-z]+", r"\1虚线")),
    "f prefix lost": ("code", swap(r"\(f(['\"][^'\"\n]*\{)", r"(\1")),
    "opening fence dropped": ("code", swap(r"^```.*\n", "")),
}
HARMLESS: dict[str, tuple[str, Edit]] = {
    "line wrapped": ("paragraph", swap("，(?=[\u4e00-\u9fff])", "，\n")),
    "paragraph split": ("paragraph", swap("。(?=[\u4e00-\u9fff])", "。\n\n")),
    "comment added": ("code", swap(r"\n(plt\.show\(\))", r"\n# 显示图像\n\1")),
    "call rewrapped": ("code", swap(r"(\nax\.plot\(\w+,) ", r"\1\n        ")),
    "formula respaced": ("math", swap(" = ", "=")),
}


def run_transjury(*words: object) -> tuple[str, float]:
    """Run the command, and return what it printed and its seconds of CPU."""
    before = cpu_seconds_of_children()
    command = [sys.executable, "-m", "transjury", *map(str, words)]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if ran.returncode > 1 or ran.stderr:
        sys.exit(ran.stderr)
    return ran.stdout, cpu_seconds_of_children() - before


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_accuracy(title: str, rows: list[Row], scratch: Path) -> None:
    """Check the rows, and print how many were flagged for each label and fault."""
    path = scratch / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    printed, _ = run_transjury("check", "--jsonl", path)
    results = printed.rstrip("\n").split("\n")
    by_fault: dict[tuple[str, str], list[int]] = defaultdict(list)
    by_label: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, result in zip(rows, results, strict=True):
        findings = len(json.loads(result)["findings"])
        by_label[row["label"], "all"].append(findings)
        if row["fault"]:
            by_fault[row["label"], row["fault"]].append(findings)
    print(f"\n{title}\n{'':38}{'rows':>6}{'flagged':>9}{'share':>8}{'one finding':>13}")
    for (label, fault), counts in (by_fault | by_label).items():
        flagged = len(counts) - counts.count(0)
        share = flagged / len(counts)
        print(f"{label:7} {fault:30}{len(counts):6}{flagged:9}{share:8.1%}{counts.count(1):13}")


def edited_rows(rows: list[Row], edits: dict[str, tuple[str, Edit]], label: str) -> Iterator[Row]:
    """Yield each row once for every edit that can change one of its blocks."""
    rng = random.Random(0)
    for name, (kind, edit) in edits.items():
        for row in rows:
            text = row["translation"]
            blocks = [block for block in parse(text) if block.kind == kind]
            versions = [edit_block(edit, block, text) for block in blocks]
            changed = [version for version in versions if version != text]
            if changed:
                yield row | {"translation": rng.choice(changed), "label": label, "fault": name}


def edit_block(edit: Edit, block: Block, text: str) -> str:
    """Return the text with the edit applied to the lines of one block."""
    lines = text.split("\n")
    place = slice(block.line - 1, block.last_line)
    edited = edit("\n".join(lines[place]))
    lines[place] = [edited] if edited else []
    return "\n".join(lines)


def print_speed(lectures: Path, scratch: Path) -> None:
    """Time the lectures as they are, and then joined into ever longer documents."""
    printed, seconds = run_transjury("check", lectures / "en", lectures / "zh")
    print(f"\nWhole lectures: {printed.splitlines()[-1]} {seconds:.2f} s of CPU")
    start_up = seconds_for_one_document(lectures, 0, scratch)
    for count in (5, 25, 50):
        seconds = seconds_for_one_document(lectures, count, scratch)
        each = 1000 * (seconds - start_up) / count
        print(f"One document of {count} lectures: {seconds:.2f} s, {each:.0f} ms a lecture")


def seconds_for_one_document(lectures: Path, count: int, scratch: Path) -> float:
    names = sorted(path.name for path in (lectures / "en").glob("*.md"))
    for side in ("en", "zh"):
        bodies = []
        for name in (names * 2)[:count]:
            text = (lectures / side / name).read_text(encoding="utf-8")
            bodies.append(FRONT_MATTER.sub("", text))
        # The formula makes even the empty document load the parser.
        (scratch / f"{side}.md").write_text("\n\n".join(bodies) + "$x$", encoding="utf-8")
    _, seconds = run_transjury("check", scratch / "en.md", scratch / "zh.md")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        intact = []
        for path in sorted((data / "fidelity").glob("*.jsonl")):
            with path.open(encoding="utf-8") as lines:
                rows = [json.loads(line) for line in lines]
            print_accuracy(path.name, rows, scratch)
            intact += [row for row in rows if row["label"] == "intact" and row.get("lecture")]
        rows = [*edited_rows(intact, FAULTS, "broken"), *edited_rows(intact, HARMLESS, "intact")]
        print_accuracy("Further edits to the intact lecture rows", rows, scratch)
        print_speed(data / "lectures", scratch)


if __name__ == "__main__":
    main()
