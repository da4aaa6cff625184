"""Checking files, or the rows of a JSONL file."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict, JsonValue

from transjury.gate.catalogues import check_catalogue
from transjury.gate.documents import check_document, refuse_if_too_long
from transjury.gate.files import FileToCheck, Selection
from transjury.gate.results import CheckedFile, CheckResult, PlacedFinding
from transjury.gate.settings import Settings
from transjury.records.baseline import Place
from transjury.records.errors import UserError
from transjury.store.files import read_text
from transjury_scoring.documents import catalogue_format_of
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt


class Row(BaseModel):
    """One line of a `--jsonl` file."""

    model_config = ConfigDict(defer_build=True)

    id: JsonValue
    source: str
    translation: str


def check_files(selection: Selection, settings: Settings) -> CheckResult:
    """Check every file. One that cannot be read is refused, and the others are still checked."""
    settings.languages()  # A mistyped code is one mistake, and not one for each file.
    result = CheckResult([], list(selection.refused), selection.left_out)
    for file in selection.files:
        try:
            result.files.append(_check_file(file, settings))
        except UserError as error:
            if str(error) not in result.refused:
                result.refused.append(str(error))
    return result


def _check_file(file: FileToCheck, settings: Settings) -> CheckedFile:
    if file.source and not file.translation.exists():
        return _missing_file(file, file.source, settings)
    if file.source is None or catalogue_format_of(file.translation):
        return check_catalogue(file, settings)
    source = read_text(file.source)
    translation = read_text(file.translation)
    refuse_if_too_long(source, str(file.source))
    refuse_if_too_long(translation, str(file.translation))
    return check_document(file.name, file.translation, source, translation, settings)


def _missing_file(file: FileToCheck, source: Path, settings: Settings) -> CheckedFile:
    findings = []
    if "missing_file" not in settings.config.checks.ignore:
        expected = excerpt(str(file.translation))
        finding = Finding("missing_file", 1, 1, "There is no translation", expected)
        findings.append(PlacedFinding(finding, Place.model_construct()))
    return CheckedFile(file.name, source, settings.languages().target, findings)


def check_rows(path: Path, settings: Settings) -> CheckResult:
    """Check each row of a JSONL file. A row's name is its id, written as JSON."""
    from transjury.store.record_folder import RecordFolder  # It imports YAML, which is slow.

    rows = RecordFolder(path.parent, Row).read_file(path)
    if not rows:
        raise UserError(f"{path} has no rows to check.")
    for row in rows:
        name = f"{path}: row {excerpt(str(row.id))}"
        refuse_if_too_long(row.source, name)
        refuse_if_too_long(row.translation, name)
    checked = []
    for row in rows:
        name = json.dumps(row.id, ensure_ascii=False)
        checked.append(check_document(name, path, row.source, row.translation, settings))
    return CheckResult(checked)
