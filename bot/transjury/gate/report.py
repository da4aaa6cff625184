"""What a check says of itself: its last lines, and the summary of a job in GitHub Actions.

The lines are not templates, because loading those would take longer than checking a small file.
"""

from transjury.gate.results import CheckResult
from transjury.reports import cut_to_fit, message, plural
from transjury_scoring.text import excerpt, name_some

_MOST_SUMMARY_BYTES = 1_000_000  # GitHub drops a summary of more than 1 MiB


def closing_lines(result: CheckResult) -> list[str]:
    """Return the lines that follow the findings. The last one counts the faults."""
    lines = []
    if result.left_out:
        names = name_some([excerpt(name) for name in result.left_out])
        lines.append(f"Not checked, as settings, data or files with no source: {names}.")
    if result.accepted:
        lines.append(f"Accepted in the baseline: {plural(result.accepted, 'finding')}.")
    if result.gone:
        lines.append(f"In the baseline, but not found again: {plural(result.gone, 'finding')}.")
    return [*lines, _last_line(result)]


def _last_line(result: CheckResult) -> str:
    fault = "new fault" if result.accepted else "fault"
    files = plural(len(result.files), "file")
    strings = sum(file.strings for file in result.files)
    untranslated = sum(file.untranslated for file in result.files)
    start = ""
    if untranslated:
        start = f"Untranslated: {untranslated:,} of {plural(strings, 'string')}. "
    if result.faults:
        files_with_faults = sum(file.faults > 0 for file in result.files)
        return f"{start}{plural(result.faults, fault)} in {files_with_faults:,} of {files}."
    if result.refused:
        return f"{start}The check is not complete. It found no {fault} in {files} that it read."
    if not untranslated:
        return f"No {fault}s in {files}."
    if untranslated == strings:
        return f"{start}There was no translated string to check."
    return f"{start}The rest has no {fault}s."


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
