"""What `transjury check` prints: lines for a terminal, annotations for Actions, or JSON."""

import json
import os
from dataclasses import asdict
from pathlib import Path

import click

from transjury.gate.report import closing_lines, job_summary
from transjury.gate.results import CheckResult
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

_LONGEST_LINE = 4096


def print_findings(result: CheckResult) -> None:
    """Print each finding and then the counts. In Actions, also write the job's summary."""
    is_in_actions = os.environ.get("GITHUB_ACTIONS") == "true"
    for file in result.files:
        for placed in file.findings:
            line = _finding_line(placed.finding, file.path)
            click.echo(_annotation(placed.finding, file.path, line) if is_in_actions else line)
    if result.files:
        for line in closing_lines(result):
            click.echo(one_line(line))
    summary_path = os.environ.get("GITHUB_STEP_SUMMARY")
    if summary_path:
        with Path(summary_path).open("a", encoding="utf-8") as summary:
            summary.write(job_summary(result))


def print_rows(result: CheckResult) -> None:
    """Print the result of each `--jsonl` row."""
    for row in result.files:
        findings = [placed.finding for placed in row.findings]
        fields = {
            "id": json.loads(row.name),
            "ok": row.faults == 0,
            "findings": [_json_fields(one) for one in findings if not one.is_warning],
            "warnings": [_json_fields(one) for one in findings if one.is_warning],
        }
        click.echo(json.dumps(fields, ensure_ascii=False))


def one_line(text: str) -> str:
    """Return a sentence that names a user's file, so that the Actions runner reads no command."""
    line = excerpt(text, _LONGEST_LINE).replace("##[", "## [")
    return f"./{line}" if line.startswith("::") else line


def _finding_line(finding: Finding, path: Path) -> str:
    label = f"{finding.kind} (warning)" if finding.is_warning else finding.kind
    line = f"{excerpt(str(path), _LONGEST_LINE)}:{finding.line}: {label}: {finding.message}"
    if finding.kind != "missing_file":
        line += f" (source line {finding.source_line})"
    return line


def _annotation(finding: Finding, path: Path, line: str) -> str:
    level = "warning" if finding.is_warning else "error"
    file = _escaped(_path_in_workspace(path)).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} file={file},line={finding.line},title={finding.kind}::{_escaped(line)}"


def _json_fields(finding: Finding) -> dict[str, object]:
    fields = asdict(finding) | {"message": finding.message}
    del fields["is_warning"]  # the list that holds it says so
    return fields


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
