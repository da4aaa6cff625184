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


def swap(pattern: str, new: str) -> Edit:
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


def transjury(*words: object) -> tuple[str, float]:
    """What the command printed, and its seconds of CPU."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "transjury", *map(str, words)]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if ran.returncode > 1 or ran.stderr:
        sys.exit(ran.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ran.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(title: str, rows: list[Row], scratch: Path) -> None:
    path = scratch / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    results = map(json.loads, transjury("check", "--jsonl", path)[0].split("\n")[:-1])
    counts: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, result in zip(rows, results, strict=True):
        counts[row["label"], "all"].append(len(result["findings"]))
        if row["fault"]:
            counts[row["label"], row["fault"]].append(len(result["findings"]))
    print(f"\n{title}\n{'':38}{'rows':>6}{'flagged':>9}{'share':>8}{'one finding':>13}")
    for (label, fault), found in sorted(counts.items(), key=lambda item: item[0][1] == "all"):
        flagged = sum(map(bool, found))
        print(
            f"{label:7} {fault:30}{len(found):6}{flagged:9}{flagged / len(found):8.1%}"
            f"{found.count(1):13}"
        )


def edited(rows: list[Row], edits: dict[str, tuple[str, Edit]], label: str) -> Iterator[Row]:
    """Each edit once in each sound row that has a block it changes."""
    rng = random.Random(0)
    for name, (kind, edit) in edits.items():
        for row in rows:
            text = row["translation"]
            blocks = (block for block in parse(text) if block.kind == kind)
            if versions := [new for block in blocks if (new := apply(edit, block, text)) != text]:
                yield row | {"translation": rng.choice(versions), "label": label, "fault": name}


def apply(edit: Edit, block: Block, text: str) -> str:
    lines = text.split("\n")
    new = edit("\n".join(lines[block.line - 1 : block.last_line]))
    return "\n".join([*lines[: block.line - 1], *([new] if new else []), *lines[block.last_line :]])


def speed(lectures: Path, scratch: Path) -> None:
    printed, seconds = transjury("check", lectures / "en", lectures / "zh")
    print(f"\nWhole lectures: {printed.splitlines()[-1]} {seconds:.2f} s of CPU")
    names = sorted(path.name for path in (lectures / "en").glob("*.md"))
    start_up = 0.0
    for count in (0, 5, 25, 50):
        for side in ("en", "zh"):
            texts = [(lectures / side / name).read_text(encoding="utf-8") for name in names * 2]
            bodies = (re.sub(r"(?s)\A---.*?\n---\n", "", text) for text in texts[:count])
            (scratch / f"{side}.md").write_text("\n\n".join(bodies) + "$x$", encoding="utf-8")
        seconds = transjury("check", scratch / "en.md", scratch / "zh.md")[1]
        if count:
            each = 1000 * (seconds - start_up) / count
            print(f"One document of {count} lectures: {seconds:.2f} s, {each:.0f} ms a lecture")
        else:
            start_up = seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        scratch, sound = Path(folder), []
        for path in sorted((data / "fidelity").glob("*.jsonl")):
            with path.open(encoding="utf-8") as lines:
                rows = [json.loads(line) for line in lines]
            report(path.name, rows, scratch)
            sound += [row for row in rows if row["label"] == "intact" and row.get("lecture")]
        rows = [*edited(sound, FAULTS, "broken"), *edited(sound, HARMLESS, "intact")]
        report("Further edits to the intact lecture rows", rows, scratch)
        speed(data / "lectures", scratch)


if __name__ == "__main__":
    main()
