"""How many of the faults that `transjury check` reports in published packages are real.

    python benchmarks/precision.py FOLDER [--set NAME] [--inject]

FOLDER holds the unpacked packages that `published_packages.py` lists. The script prints a sample
of the faults. Whether each is real is model-labelled, in `precision_verdicts.toml`. Only the last
numbered set has verdicts, as the rules have changed much since the others were read.
`--inject` puts faults into the packages' text instead, and prints how many are found.
"""

import argparse
import tomllib
from collections import Counter
from hashlib import sha256
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple

import published
from published_faults import REFUSALS, Passage
from published_packages import SETS, Package, Translation, translations
from published_sets import Strings

from transjury.gate.checking import check_files
from transjury.gate.files import select_files
from transjury.gate.results import CheckResult
from transjury.gate.settings import Settings
from transjury.records.config import Config
from transjury.store.catalogues import read_translated

SAMPLE_SIZE = 60
MOST_OF_A_FILE = 2
MOST_PAGES = 40  # of one package in one language, that get injected faults
REGIONS = {"de": "de", "fr": "fr", "ja": "jp", "ar": "sa", "zh": "cn", "ko": "kr"}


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


def print_precision(folder: Path, name: str) -> None:
    """Print the sample. The packages take turns, so that a large one does not fill it."""
    by_package = [shuffled(faults_of(folder, package)) for package in SETS[name]]
    in_turns = [fault for fault in chain(*zip_longest(*by_package)) if fault]
    verdicts_path = Path(__file__).with_name("precision_verdicts.toml")
    tables = tomllib.loads(verdicts_path.read_text(encoding="utf-8"))
    verdicts = {}
    for verdict, places in tables.get(name, {}).items():
        verdicts.update(dict.fromkeys(places, verdict))
    counts: Counter[str] = Counter()
    for fault in sorted(in_turns[:SAMPLE_SIZE]):
        verdict = verdicts.get(fault.place, "unread")
        counts[verdict] += 1
        print(f"{verdict:9}{fault.place}: {fault.message}")
    print(f"\n{summary(counts)}")


def summary(counts: Counter[str]) -> str:
    real = counts["real"] + counts["outdated"]
    return (
        f"{real} of {counts.total()} faults are real, {counts['outdated']} of them in outdated "
        f"pages; {counts['unread']} are unread."
    )


def print_injected(folder: Path, name: str) -> None:
    """Put faults into the pages and strings of each language that has model-written refusals."""
    documents: published.Documents = []
    catalogues = []
    for package in SETS[name]:
        files = list(translations(folder, package))
        for code in REFUSALS:
            spellings = (code, f"{code}-{REGIONS[code]}", f"{code}-hans")
            ours = [one for one in files if one.language.lower().replace("_", "-") in spellings]
            pages = [(one.source, one.path) for one in ours if one.path.suffix == ".md"]
            if pages:
                documents.append((code, Random(0).sample(pages, min(len(pages), MOST_PAGES))))
            others = [one for one in ours if one.path.suffix != ".md"]
            if others:
                catalogues.append(strings_of(others, code))
    translated = [strings for strings in catalogues if strings.passages]
    published.print_recall(documents, translated)


def strings_of(files: list[Translation], code: str) -> Strings:
    """Return the translated strings of some catalogues, without the plurals."""
    settings = Settings(config=Config(), source_language="en", target_language=code)
    passages = []
    for one in files:
        for message in read_translated(one.source, one.path, settings.languages).messages:
            if message.translation not in (None, "", message.source) and not message.form:
                passages.append(Passage(message.source, message.translation, code))
    return Strings(files[0].path.name, code, passages, [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=SETS, default="seventh")
    parser.add_argument("--inject", action="store_true")
    arguments = parser.parse_args()
    measure = print_injected if arguments.inject else print_precision
    measure(arguments.folder.resolve(), arguments.set)


if __name__ == "__main__":
    main()
