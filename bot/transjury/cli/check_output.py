"""What `transjury check` prints: lines for a terminal, annotations for Actions, or JSON."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from transjury_scoring.checks import Report
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

_LONGEST_PATH = 4096


def finding_line(finding: Finding, path: Path) -> str:
    """Return the line for one finding. In GitHub Actions it is an annotation."""
    label = f"{finding.kind} (warning)" if finding.is_warning else finding.kind
    line = f"{excerpt(str(path), _LONGEST_PATH)}:{finding.line}: {label}: {finding.message}"
    if finding.kind != "missing_file":
        line += f" (source line {finding.source_line})"
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return line
    level = "warning" if finding.is_warning else "error"
    file = _escaped(_path_in_workspace(path)).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} file={file},line={finding.line},title={finding.kind}::{_escaped(line)}"


def summary_line(faults_by_file: list[int]) -> str:
    """Return the last line, such as "2 faults in 1 of 25 files."."""
    files = _counted(len(faults_by_file), "file")
    faults = sum(faults_by_file)
    if faults == 0:
        return f"No faults in {files}."
    files_with_faults = len(faults_by_file) - faults_by_file.count(0)
    return f"{_counted(faults, 'fault')} in {files_with_faults:,} of {files}."


def json_line(row_id: object, report: Report) -> str:
    """Return the result of one `--jsonl` row."""
    row = {
        "id": row_id,
        "ok": report.ok,
        "findings": [_json_fields(finding) for finding in report.findings],
        "warnings": [_json_fields(warning) for warning in report.warnings],
    }
    return json.dumps(row, ensure_ascii=False)


def _json_fields(finding: Finding) -> dict[str, object]:
    fields = asdict(finding) | {"message": finding.message}
    del fields["is_warning"]  # the list that holds it says so
    return fields


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _path_in_workspace(path: Path) -> str:
    """Return the path from the root of the checkout, which is how GitHub finds the file."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    resolved = path.resolve()
    if resolved.is_relative_to(workspace):
        return resolved.relative_to(workspace).as_posix()
    return path.as_posix()


def _escaped(text: str) -> str:
    """Escape text so that the Actions runner cannot read a command in it."""
    text = text.replace("##[", "## [")  # the runner's older commands can start in mid-line
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
