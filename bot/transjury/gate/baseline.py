"""The baseline: findings that were accepted, so that only new ones fail.

A finding is known by what it says and by the text where it stands, and never by its line number.
"""

from dataclasses import replace
from pathlib import Path

from transjury.gate.results import CheckedFile, CheckResult, PlacedFinding
from transjury.records.baseline import AcceptedFinding, Place
from transjury.records.errors import UserError
from transjury.store.files import write_text
from transjury.store.record_folder import RecordFolder
from transjury_scoring.finding import Finding

_Content = tuple[str, str, str, str]
# What must be equal for two findings to be in one place. The surest evidence is tried first, so
# that of two equal findings the one in the new place is reported.
_SAME_PLACE = (
    ("source_block", "source_line", "line", "before"),
    ("source_block", "line"),
    ("source_block",),
    ("line", "before"),
    ("line",),
    ("source_line",),
)
# When the source changes under a line, the same fault of that line may be put in other words.
_REWORDED = ("line", "kind")


class Baseline:
    def __init__(self, path: Path, *, may_be_new: bool, has_glossary: bool) -> None:
        """Read the file. One that is damaged, or is no baseline, is never overwritten.

        `has_glossary` says whether this check looks for a glossary's terms.
        """
        self.path = path
        self._has_glossary = has_glossary
        self._by_file: dict[str, list[AcceptedFinding]] = {}
        if path.exists():
            for accepted in RecordFolder(path.parent, AcceptedFinding).read_file(path):
                self._by_file.setdefault(accepted.file, []).append(accepted)
        elif not may_be_new:
            raise UserError(f"There is no baseline {path}. Add --update-baseline to write it.")

    def new_findings(self, result: CheckResult) -> CheckResult:
        """Return the result without the findings that the baseline holds."""
        new = replace(result, files=[])
        for file in result.files:
            accepted = self._accepted_in(file, is_alone=len(result.files) == 1)
            findings = _without(file, accepted)
            known = len(file.findings) - len(findings)
            new.files.append(replace(file, findings=findings))
            new.accepted += known
            new.gone += len(accepted) - known
        return new

    def update(self, result: CheckResult) -> int:
        """Make the baseline hold just these files' findings, and return their number.

        What it holds of other files and languages, or of a glossary not checked now, is kept.
        """
        for file in result.files:
            held = self._by_file.get(file.name, [])
            self._by_file[file.name] = [one for one in held if not self._is_checked(one, file)]
        self._add(self.new_findings(result).files)
        return sum(len(file.findings) for file in result.files)

    def accept(self, result: CheckResult, places: tuple[str, ...]) -> int:
        """Add the new findings at each `FILE:LINE`, and return their number."""
        new = self.new_findings(result)
        chosen = []
        for path, line in dict.fromkeys(map(_path_and_line, places)):
            there = []
            for file in new.files:
                findings = [one for one in file.findings if one.finding.line == line]
                if findings and file.path.resolve() == path.resolve():
                    there.append(replace(file, findings=findings))
            if not there:
                raise UserError(f"There is no new finding at {path}:{line}.")
            chosen += there
        self._add(chosen)
        return sum(len(file.findings) for file in chosen)

    def _accepted_in(self, file: CheckedFile, *, is_alone: bool) -> list[AcceptedFinding]:
        names = [file.name]
        if is_alone:
            # The baseline may be that of a folder around the file.
            parts = file.path.resolve().parts
            names += ["/".join(parts[start:]) for start in range(1, len(parts))]
        accepted = []
        for name in dict.fromkeys(names):
            accepted += [one for one in self._by_file.get(name, []) if self._is_checked(one, file)]
        return accepted

    def _is_checked(self, accepted: AcceptedFinding, file: CheckedFile) -> bool:
        """Say whether this check of a file could find an accepted finding again."""
        if accepted.kind == "glossary" and not self._has_glossary:
            return False
        return accepted.language == file.language

    def _add(self, files: list[CheckedFile]) -> None:
        """Add findings and write the file, in an order that keeps its changes small."""
        for file in files:
            for placed in file.findings:
                self._by_file.setdefault(file.name, []).append(_accepted(file, placed))
        lines = []
        for held in self._by_file.values():
            for accepted in held:
                fields = accepted.model_dump_json(exclude_defaults=True)
                lines.append('{"format":1,' + fields.removeprefix("{") + "\n")
        write_text(self.path, "".join(sorted(lines)))


def _path_and_line(typed: str) -> tuple[Path, int]:
    path, _, line = typed.strip().removesuffix(":").rpartition(":")
    if not path or not line.isdecimal() or len(line) > 9:
        raise UserError(f"--accept takes FILE:LINE as a finding shows them, not '{typed}'.")
    return Path(path), int(line)


def _content(finding: Finding | AcceptedFinding) -> _Content:
    # A missing file's path depends on where the command runs.
    expected = "" if finding.kind == "missing_file" else finding.expected
    return finding.kind, finding.problem, expected, finding.found


def _accepted(file: CheckedFile, placed: PlacedFinding) -> AcceptedFinding:
    kind, problem, expected, found = _content(placed.finding)
    return AcceptedFinding(
        file=file.name,
        language=file.language,
        kind=kind,
        problem=problem,
        expected=expected,
        found=found,
        place=placed.place,
    )


def _without(file: CheckedFile, accepted: list[AcceptedFinding]) -> list[PlacedFinding]:
    """Return the file's findings, less one for each accepted finding that is still there."""
    new = file.findings
    for fields in (*_SAME_PLACE, _REWORDED):
        waiting: dict[object, list[AcceptedFinding]] = {}
        unused = []
        for one in accepted:
            if _can_tell(one.place, fields, file):
                waiting.setdefault(_key(one, one.place, fields), []).append(one)
            else:
                unused.append(one)
        still_new = []
        for placed in new:
            same = waiting.get(_key(placed.finding, placed.place, fields))
            if same:
                same.pop()
            else:
                still_new.append(placed)
        new = still_new
        for rest in waiting.values():
            unused += rest
        accepted = unused
    return new


def _can_tell(place: Place, fields: tuple[str, ...], file: CheckedFile) -> bool:
    """Say whether these fields are evidence enough of an accepted finding's place."""
    if fields == _SAME_PLACE[0]:
        return True
    if not getattr(place, fields[0]):
        return False
    if fields == _REWORDED and not place.source_block:
        return False
    # While its source block is still in the file, an equal line elsewhere is another place.
    return "source_block" in fields or place.source_block not in file.source_blocks


def _key(finding: Finding | AcceptedFinding, place: Place, fields: tuple[str, ...]) -> object:
    if fields == _REWORDED:
        return place.line, finding.kind
    return _content(finding), tuple(getattr(place, name) for name in fields)
