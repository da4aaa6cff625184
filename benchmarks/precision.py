"""How many of the faults that `transjury check` reports in published packages are real.

    python benchmarks/precision.py FOLDER [--set build|first|second] [--inject]

FOLDER holds the unpacked packages that `published_packages.py` lists. The script prints a sample
of the faults. Whether each is real is model-labelled, in `precision_verdicts.toml`.
"""

import argparse
import tomllib
from collections import Counter
from hashlib import sha256
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from published_packages import SETS, Package, Translation, translations

from transjury.gate.checking import check_files
from transjury.gate.files import select_files
from transjury.gate.results import CheckResult
from transjury.gate.settings import Settings
from transjury.records.config import Config

SAMPLE_SIZE = 60
MOST_OF_A_FILE = 2


class Fault(NamedTuple):
    path: str
    line: int
    kind: str
    message: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line} {self.kind}"


def check(one: Translation) -> CheckResult:
    settings = Settings(config=Config(), source_language="en", target_language=one.language)
    paths = (one.source, one.path) if one.source else (one.path, None)
    return check_files(select_files(*paths), settings)


def faults_of(folder: Path, package: Package) -> list[Fault]:
    """Check every translation of a package, print the totals, and return the faults."""
    faults = []
    totals: Counter[str] = Counter()
    languages = set()
    for one in translations(folder, package):
        result = check(one)
        languages.add(one.language)
        totals["refused"] += len(result.refused)
        for file in result.files:
            totals["files"] += 1
            totals["strings"] += file.strings - file.untranslated
            path = one.path.relative_to(folder).as_posix()
            for finding in [placed.finding for placed in file.findings]:
                if not finding.is_warning:
                    faults.append(Fault(path, finding.line, finding.kind, finding.message))
    print(
        f"{package.folder}: {len(faults)} faults in {totals['files']} files, {len(languages)} "
        f"languages and {totals['strings']} strings; {totals['refused']} files were refused."
    )
    return faults


def shuffled(faults: list[Fault]) -> list[Fault]:
    """Return a few faults of each file, in an order that depends only on their places."""
    taken: Counter[str] = Counter()
    kept = []
    for fault in sorted(faults, key=lambda fault: sha256(fault.place.encode()).digest()):
        taken[fault.path] += 1
        if taken[fault.path] <= MOST_OF_A_FILE:
            kept.append(fault)
    return kept


def print_precision(folder: Path, packages: list[Package]) -> None:
    """Print the sample. The packages take turns, so that a large one does not fill it."""
    by_package = [shuffled(faults_of(folder, package)) for package in packages]
    in_turns = [fault for fault in chain(*zip_longest(*by_package)) if fault]
    verdicts_path = Path(__file__).with_name("precision_verdicts.toml")
    verdicts = tomllib.loads(verdicts_path.read_text(encoding="utf-8"))
    counts: Counter[str] = Counter()
    for fault in sorted(in_turns[:SAMPLE_SIZE]):
        verdict = next((name for name in verdicts if fault.place in verdicts[name]), "unread")
        counts[verdict] += 1
        print(f"{verdict:9}{fault.place}: {fault.message}")
    real = counts["real"] + counts["outdated"]
    print(
        f"\n{real} of {counts.total()} faults are real, and {counts['outdated']} of those are in "
        f"a translation of an older source; {counts['unread']} are unread."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=SETS, default="second")
    arguments = parser.parse_args()
    print_precision(arguments.folder.resolve(), SETS[arguments.set])


if __name__ == "__main__":
    main()
