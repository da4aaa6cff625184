"""Telling the findings that an update caused from those that the old translation had."""

from collections import Counter
from dataclasses import replace

from transjury_scoring.checks.checker import Report
from transjury_scoring.finding import Finding


def without_inherited(report: Report, old_report: Report) -> Report:
    """Return a report without the findings of the old translation against the old source."""
    inherited = Counter(map(_key, old_report.faults_and_warnings))
    faults = []
    warnings = []
    for finding in report.faults_and_warnings:
        if inherited[_key(finding)] > 0:
            inherited[_key(finding)] -= 1
        elif finding.is_warning:
            warnings.append(finding)
        else:
            faults.append(finding)
    return replace(report, findings=tuple(faults), warnings=tuple(warnings))


def _key(finding: Finding) -> tuple[str, str, str]:
    """Return what stays the same when the lines around a finding move."""
    return finding.kind, finding.expected, finding.found
