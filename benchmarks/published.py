"""How `transjury check` does on other people's published translations, with `pofilter` beside it.

    python benchmarks/published.py DATA [--half seen|unseen|both]

DATA holds published/{fastapi,quantecon-programming,python-docs-fr,excalidraw}. The script prints
how many of the reported faults are real, and how many injected faults are found. Whether a fault
is real was model-read, and stands in `published_verdicts.toml`.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import published_sets as sets
from fidelity import run_transjury
from published_faults import IN_DOCUMENTS, IN_STRINGS, Passage
from translate.storage.po import pofile

from transjury_scoring.documents import align, parse
from transjury_scoring.languages import language

FINDING = re.compile(
    r"(?P<path>.+?):(?P<line>\d+): (?P<kind>\w+)(?P<warning> \(warning\))?: (?P<message>.*)"
)
MOST_STRINGS = 40  # that get one kind of fault in one catalogue
# Whether each injected fault was found, by the format and the fault.
Found = dict[str, dict[str, list[bool]]]
# Languages, each with its pairs of a source and a translation.
Documents = list[tuple[str, list[tuple[Path, Path]]]]


class Fault(NamedTuple):
    path: str
    line: int
    kind: str
    message: str


def faults_in(paths: list[Path], target: str) -> list[Fault]:
    """Run the command, and return its faults. Warnings do not count."""
    printed, _ = run_transjury("check", *paths, "--source-lang", "en", "--target-lang", target)
    faults = []
    for line in printed.split("\n"):
        found = FINDING.fullmatch(line)
        if found and not found["warning"]:
            faults.append(Fault(found["path"], int(found["line"]), found["kind"], found["message"]))
    return faults


def published_faults(data: Path, half: str) -> Iterator[Fault]:
    """Yield the faults that are reported in the files as they were published."""
    for name, target in sets.DOCUMENT_SETS:
        for fault in faults_in([data / name / "en", data / name / target], target):
            path = Path(fault.path)
            if sets.is_in(half, path.name):
                yield fault._replace(path=path.relative_to(data).as_posix())
    for strings in sets.catalogues(data, half):
        paths = [data / strings.name]
        if strings.name.endswith(".json"):
            paths.insert(0, data / "excalidraw/en.json")
        all_lines = sorted(_lines_of_all_strings(data, strings.name))
        for fault in faults_in(paths, strings.language):
            first_line = max((line for line in all_lines if line <= fault.line), default=0)
            if first_line in strings.lines:
                yield fault._replace(path=strings.name)


def _lines_of_all_strings(data: Path, name: str) -> list[int]:
    return next(one.lines for one in sets.catalogues(data, "both") if one.name == name)


def print_precision(data: Path, half: str) -> None:
    verdicts_path = Path(__file__).with_name("published_verdicts.toml")
    verdicts = tomllib.loads(verdicts_path.read_text(encoding="utf-8"))
    counts: Counter[str] = Counter()
    for fault in published_faults(data, half):
        place = f"{fault.path}:{fault.line} {fault.kind}"
        verdict = next((name for name in verdicts if place in verdicts[name]), "unread")
        counts[verdict] += 1
        print(f"{verdict:7}{place}: {fault.message}")
    print(f"\n{counts['real']} of {counts.total()} faults are real; {counts['unread']} are unread.")


def broken_documents(source: str, text: str, target: str) -> Iterator[tuple[str, str]]:
    """Yield each fault that applies to a translation, and the text with it in one random block."""
    rng = random.Random(text)
    source_lines = source.split("\n")
    lines = text.split("\n")
    matches = align(parse(source), parse(text), language("en"), language(target))
    pairs = [match for match in matches if len(match.source) == len(match.target) == 1]
    for name, (kind, edit) in IN_DOCUMENTS.items():
        versions = []
        for pair in pairs:
            original = pair.source[0]
            block = pair.target[0]
            written = "\n".join(lines[block.line - 1 : block.last_line])
            english = "\n".join(source_lines[original.line - 1 : original.last_line])
            edited = edit(Passage(english, written, target)) if block.kind == kind else written
            if edited != written:
                versions.append([*lines[: block.line - 1], edited, *lines[block.last_line :]])
        if versions:
            yield name, "\n".join(rng.choice(versions))


def inject_into_documents(pairs: list[tuple[Path, Path]], target: str, found: Found) -> None:
    """Check a copy of each document for each fault. It must gain a fault to count as found."""
    with tempfile.TemporaryDirectory() as scratch:
        sides = [Path(scratch, "source"), Path(scratch, "translation")]
        copies = []
        for number, paths in enumerate(pairs):
            source, text = [path.read_text(encoding="utf-8") for path in paths]
            for name, version in [("published", text), *broken_documents(source, text, target)]:
                copies.append((number, name))
                for side, content in zip(sides, (source, version), strict=True):
                    side.mkdir(exist_ok=True)
                    (side / f"{number} {name}.md").write_text(content, encoding="utf-8")
        messages: dict[str, Counter[str]] = defaultdict(Counter)
        for fault in faults_in(sides, target):
            messages[Path(fault.path).stem][fault.message] += 1
    for number, name in copies:
        if name != "published":
            gained = messages[f"{number} {name}"] - messages[f"{number} published"]
            found["Markdown"][name].append(bool(gained))


def broken_strings(passages: list[Passage]) -> Iterator[tuple[str, int, Passage]]:
    """Yield a fault's name, the index of a string that it applies to, and the broken string."""
    rng = random.Random(0)
    for name, edit in IN_STRINGS.items():
        indexes = [index for index, one in enumerate(passages) if edit(one) != one.translation]
        for index in rng.sample(indexes, min(len(indexes), MOST_STRINGS)):
            yield name, index, passages[index]._replace(translation=edit(passages[index]))


def our_findings(passages: list[Passage], suffix: str, scratch: Path) -> dict[int, set[str]]:
    findings = defaultdict(set)
    paths = sets.write_catalogue(passages, suffix, scratch)
    for fault in faults_in(paths, passages[0].language):
        findings[sets.index_of_line(fault.line)].add(fault.message.partition(" (source line")[0])
    return findings


def pofilter_findings(passages: list[Passage], scratch: Path) -> dict[int, set[str]]:
    """Return the names of the default tests of `pofilter` that each string fails."""
    (path,) = sets.write_catalogue(passages, ".po", scratch)
    flagged = scratch / "flagged.po"
    program = "from translate.filters.pofilter import main; main()"
    options = ["--language", passages[0].language, "--progress", "none"]
    subprocess.run([sys.executable, "-c", program, *options, path, flagged], check=True)
    findings = defaultdict(set)
    for unit in pofile(flagged.read_bytes()).units:
        if unit.getcontext():
            findings[int(unit.getcontext())] = set(unit.geterrors())
    return findings


def inject_into_strings(strings: sets.Strings, found: Found, flagged: Counter[str]) -> None:
    """Check the strings and broken copies of them, in their own format and as XLIFF."""
    broken = list(broken_strings(strings.passages))
    passages = strings.passages + [passage for _, _, passage in broken]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        by_checker = {"XLIFF": our_findings(passages, ".xlf", scratch)}
        if strings.name.endswith(".po"):
            by_checker["gettext"] = our_findings(passages, ".po", scratch)
            by_checker["pofilter"] = pofilter_findings(passages, scratch)
            flagged["strings"] += len(strings.passages)
        else:
            by_checker["JSON"] = our_findings(passages, ".json", scratch)
    for checker, findings in by_checker.items():
        flagged[checker] += sum(index < len(strings.passages) for index in findings)
        for place, (name, index, _) in enumerate(broken, len(strings.passages)):
            found[checker][name].append(bool(findings[place] - findings[index]))


def print_recall(documents: Documents, catalogues: Iterable[sets.Strings]) -> None:
    columns = ("Markdown", "JSON", "XLIFF", "gettext", "pofilter")
    found: Found = {column: defaultdict(list) for column in columns}
    flagged: Counter[str] = Counter()
    for target, pairs in documents:
        inject_into_documents(pairs, target, found)
    for strings in catalogues:
        inject_into_strings(strings, found, flagged)
    print(f"\n{'Injected faults found':28}" + "".join(f"{column:>12}" for column in columns))
    for name in [*(IN_DOCUMENTS | IN_STRINGS), "all"]:
        cells = []
        for column in found.values():
            results = column[name]
            cells.append(f"{sum(results)}/{len(results)}" if results else "")
            if name != "all":
                column["all"] += results
        print(f"{name:28}" + "".join(f"{cell:>12}" for cell in cells))
    shares = [sum(column["all"]) / len(column["all"]) for column in found.values()]
    print(" " * 28 + "".join(f"{share:12.1%}" for share in shares))
    print(
        f"\nOf {flagged['strings']} published gettext strings, we flag {flagged['gettext']} "
        f"and pofilter flags {flagged['pofilter']}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=sets.HALVES, default="both")
    arguments = parser.parse_args()
    data = arguments.data.resolve() / "published"
    print_precision(data, arguments.half)
    documents = []
    for name, target in sets.DOCUMENT_SETS:
        paths = sets.documents(data / name / "en", arguments.half)
        pairs = [(data / name / "en" / path, data / name / target / path) for path in paths]
        documents.append((target, pairs))
    print_recall(documents, sets.catalogues(data, arguments.half))


if __name__ == "__main__":
    main()
