"""How fast and how safely `seed lectures` works.

Usage: python benchmarks/seeding.py SOURCE_DIR TARGET_DIR [--languages en zh-cn]

The pairs found in the lectures as they are serve as the truth. Then one side of every lecture is
changed, and any sentence that gets another reference than before is counted as misaligned.
"""

import argparse
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.bundled import bundled
from transjury.dataset.files import pair_files, read_document
from transjury.dataset.seeding.extracts import ExtractFinder
from transjury.store import Store

Parts = list[list[str]]  # sections, each a list of top-level blocks
Change = Callable[[Parts, random.Random], None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs=2, type=Path)
    parser.add_argument("--languages", nargs=2, default=["en", "zh-cn"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 10):
            time_seeding(Path(scratch) / f"x{times}", options.folders, options.languages, times)
        store = empty_benchmark(Path(scratch) / "changed", options.languages, 1)
        for prose_only in (False, True):
            count_misaligned(store, options.folders, options.rounds, prose_only)


def empty_benchmark(root: Path, languages: list[str], times: int) -> Store:
    domains = sorted({entry.domain for entry in Store(bundled("data").parent).entries().values()})
    root.mkdir()
    (root / "config.yaml").write_text(
        f"language_pair: {{source: {languages[0]}, target: {languages[1]}}}\n"
        f"domains: {domains}\n"
        f"targets: {{sentences: {100 * times}, paragraphs: {30 * times}}}\n"
    )
    return Store(root)


def time_seeding(root: Path, folders: list[Path], languages: list[str], times: int) -> None:
    empty_benchmark(root, languages, times)
    for side, folder in zip(("source", "target"), folders, strict=True):
        for copy in range(times):
            shutil.copytree(folder, root / side / str(copy), copy_function=shutil.copyfile)
    words = ["seed", "lectures", "source", "target"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    said = transjury(root, *words)[0]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{times}x the lectures and targets: {seconds:.1f} s of CPU. {said}")
    print(f"  Again: {transjury(root, *words)[0]}")
    print(f"  Validated: {transjury(root, 'validate', '--strict')[-1]}")


def transjury(root: Path, *words: str) -> list[str]:
    command = [sys.executable, "-m", "transjury", *words]
    done = subprocess.run(command, cwd=root, check=True, capture_output=True, text=True)
    return done.stdout.splitlines()


def drop_section(parts: Parts, rng: random.Random) -> None:
    del parts[rng.randrange(len(parts))]


def drop_paragraphs(parts: Parts, rng: random.Random) -> None:
    for section in parts:
        if section[1:] and rng.random() < 0.5:
            del section[rng.randrange(1, len(section))]


def swap_sections(parts: Parts, rng: random.Random) -> None:
    place = rng.randrange(max(len(parts) - 1, 1))
    parts[place : place + 2] = parts[place : place + 2][::-1]


def replace_section(parts: Parts, rng: random.Random) -> None:
    """Put text from elsewhere in the lecture under one heading, block for block of like length."""
    section = rng.choice(parts)
    others = [block for other in parts if other is not section for block in other[1:]]
    for place in range(1, len(section)):
        if others:
            length = len(section[place])
            section[place] = min(others, key=lambda block: abs(len(block) - length))


# What is dropped on one side looks added on the other.
CHANGES: dict[str, Change] = {
    "a section on one side only": drop_section,
    "blocks on one side only": drop_paragraphs,
    "two sections swapped": swap_sections,
    "a section replaced by text of like length": replace_section,
}


def count_misaligned(store: Store, folders: list[Path], rounds: int, prose_only: bool) -> None:
    print("Headings and plain prose only:" if prose_only else "Whole lectures:")
    finder = ExtractFinder(Corpus(store))
    paths = store.root / "source.md", store.root / "target.md"

    def pairs(sides: list[Parts]) -> set[tuple[str, str]]:
        for path, parts in zip(paths, sides, strict=True):
            path.write_text("\n\n".join(b for section in parts for b in section), encoding="utf-8")
        found = finder.read("lecture", paths)[1]
        return {(one.source, one.reference) for one in found if one.type == "sentence"}

    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for name, files in pair_files(*folders)[0].items():
        whole = [cut_up(path, prose_only) for path in files]
        truth = pairs(whole)
        known = {text for pair in truth for text in pair}
        for label, change in CHANGES.items():
            for turn in range(2 * rounds):
                sides = [[list(section) for section in parts] for parts in whole]
                change(sides[turn % 2], random.Random(f"{name} {turn}"))
                found = pairs(sides)
                counts[label][0] += sum(not known.isdisjoint(pair) for pair in found - truth)
                counts[label][1] += len(found)
                counts[label][2] += len(truth)
    for label, (wrong, kept, before) in counts.items():
        print(f"  {label}: {wrong} of {kept:,} misaligned; {kept / before:.0%} as many pairs found")


def cut_up(path: Path, prose_only: bool) -> Parts:
    document = read_document(path.name, path)
    parts: Parts = []
    end = 0
    for block in document.blocks:
        if block.line <= end or block.kind == "front_matter":
            continue
        end = block.last_line
        text = "\n".join(document.lines[block.line - 1 : end])
        if block.kind == "heading" or not parts:
            parts.append([])
        is_plain = block.kind == "paragraph" and not re.search(r"[$`]", text)
        if not prose_only or is_plain or block.kind == "heading":
            parts[-1].append(text)
    return parts


if __name__ == "__main__":
    main()
