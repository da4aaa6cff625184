"""What a check says of itself: its last lines, and the summary of a job in GitHub Actions."""

from transjury.gate.results import CheckResult
from transjury.reports import cut_to_fit, message, phrase
from transjury_scoring.text import excerpt

# GitHub drops a summary of more than 1 MiB.
_MOST_SUMMARY_BYTES = 1_000_000
_MOST_NAMES = 5


def closing_lines(result: CheckResult) -> list[str]:
    """Return the lines that follow the findings. The last one counts the faults."""
    lines = []
    if result.left_out:
        names = [excerpt(name) for name in result.left_out[:_MOST_NAMES]]
        lines.append(phrase("check.left_out", names=names, count=len(result.left_out)))
    if result.accepted or result.gone:
        lines.append(phrase("check.known", accepted=result.accepted, gone=result.gone))
    verdict = phrase(
        "check.verdict",
        faults=result.faults,
        is_new=result.accepted > 0,
        files=len(result.files),
        files_with_faults=sum(file.faults > 0 for file in result.files),
        strings=sum(file.strings for file in result.files),
        untranslated=sum(file.untranslated for file in result.files),
        refused=len(result.refused),
    )
    return [*lines, verdict]


def job_summary(result: CheckResult) -> str:
    """Return every finding as Markdown, with the faults first."""
    faults = []
    warnings = []
    for file in result.files:
        for placed in file.findings:
            row = (f"{file.path}:{placed.finding.line}", placed.finding)
            if placed.finding.is_warning:
                warnings.append(row)
            else:
                faults.append(row)
    text = message(
        "check_summary",
        lines=closing_lines(result)[::-1],
        refused=result.refused,
        faults=faults,
        warnings=warnings,
    )
    fitting = text.encode()[:_MOST_SUMMARY_BYTES].decode(errors="ignore")
    return cut_to_fit(text, len(fitting))
