"""`transjury check`."""

import json
import os
from dataclasses import asdict
from pathlib import Path

import click
import yaml
from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from transjury.analysis.scorer import rules_for
from transjury.dataset.seeding.documents import find_documents
from transjury.records.config import Config, LanguagePair
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.files import read_text, read_yaml
from transjury.store.record_folder import RecordFolder
from transjury.store.yaml_edit import child
from transjury.store.yaml_limits import check_limits
from transjury_scoring import checks
from transjury_scoring.finding import WARNINGS, Finding
from transjury_scoring.text import excerpt

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
_PATH = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Row(BaseModel):
    model_config = ConfigDict(defer_build=True)

    id: JsonValue
    source: str
    translation: str


@click.command("check")
@click.argument("source", type=_PATH, required=False)
@click.argument("translation", type=_PATH, required=False)
@click.option("--jsonl", type=_FILE, help="Check rows of {id, source, translation} instead.")
@click.option("--source-lang", metavar="CODE", help="[default: the config's, or en]")
@click.option("--target-lang", metavar="CODE", help="[default: the config's, or zh-cn]")
@click.option("--config", type=_FILE, help="Read language_pair and checks from this file.")
@click.pass_context
def command(
    ctx: click.Context,
    source: Path | None,
    translation: Path | None,
    jsonl: Path | None,
    config: Path | None,
    source_lang: str | None,
    target_lang: str | None,
) -> None:
    """Find what a translation broke, in two MyST files or two folders of them.

    Exits with 1 if there is a fault.
    """
    settings = _settings(config, Store(ctx.obj))
    languages = _languages(settings.language_pair, source=source_lang, target=target_lang)
    rules = rules_for(languages, settings.checks)
    if jsonl and not source:
        is_sound = _check_rows(jsonl, rules)
    elif source and translation and not jsonl:
        is_sound = _check_files(_paired(source, translation), rules)
    else:
        raise click.UsageError("Give SOURCE and TRANSLATION, or --jsonl FILE.")
    ctx.exit(0 if is_sound else 1)


def _settings(named: Path | None, store: Store) -> Config:
    """Return the settings from `--config`, or from this folder, or else the defaults."""
    if named:
        return read_yaml(named, Config)
    if store.config_path.is_file() and _has_our_keys(read_text(store.config_path)):
        return store.config()
    return Config()


def _has_our_keys(text: str) -> bool:
    """Say whether a `config.yaml` is ours. A repository may keep one for some other tool."""
    keys = ("language_pair", "checks")
    try:
        check_limits(text)
        top_level = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        # If it may be ours, its error must be shown, or the wrong languages would be checked.
        return any(key in text for key in keys)
    return any(child(top_level, key) for key in keys)


def _languages(default: LanguagePair, **given: str | None) -> LanguagePair:
    try:
        codes = {side: code.strip().replace("_", "-") for side, code in given.items() if code}
        return LanguagePair.model_validate(default.model_dump() | codes)
    except ValidationError as error:
        typed = error.errors()[0]["input"]
        raise UserError(f"'{typed}' is not a language code such as fr or zh-cn.") from None


def _check_rows(path: Path, rules: checks.Rules) -> bool:
    rows = RecordFolder(path.parent, Row).read_file(path)
    if not rows:
        raise UserError(f"{path} has no rows to check.")
    for row in rows:
        for text in (row.source, row.translation):
            _within_limits(text, f"{path}: row {excerpt(str(row.id))}")
    is_sound = True
    for row in rows:
        report = checks.check(row.source, row.translation, rules)
        findings = [asdict(one) | {"message": one.message} for one in report.findings]
        result = {"id": row.id, "ok": report.ok, "findings": findings}
        click.echo(json.dumps(result, ensure_ascii=False))
        is_sound &= report.ok
    return is_sound


def _paired(source: Path, translation: Path) -> list[tuple[Path, Path]]:
    if source.is_dir() != translation.is_dir():
        raise UserError("Give two files or two folders, not one of each.")
    if not source.is_dir():
        return [(source, translation)]
    names = find_documents(source, besides=translation)
    return [(source / name, translation / name) for name in names]


def _check_files(pairs: list[tuple[Path, Path]], rules: checks.Rules) -> bool:
    counts = []
    for source, translation in pairs:
        findings = _findings(source, translation, rules)
        for finding in findings:
            _show(finding, translation if translation.exists() else source)
        counts.append(sum(finding.kind not in WARNINGS for finding in findings))
    files = f"{len(pairs):,} file{'s' * (len(pairs) != 1)}"
    if faults := sum(counts):
        broken = sum(map(bool, counts))
        click.echo(f"{faults:,} fault{'s' * (faults != 1)} in {broken:,} of {files}.")
    else:
        click.echo(f"No faults in {files}.")
    return not faults


def _findings(source: Path, translation: Path, rules: checks.Rules) -> list[Finding]:
    if not translation.exists():
        absent = Finding("missing_file", 1, 1, "There is no translation", excerpt(str(translation)))
        return [] if absent.kind in rules.ignore else [absent]
    report = checks.check(_read(source), _read(translation), rules)
    return sorted(report.findings + report.warnings, key=lambda finding: finding.line)


def _read(path: Path) -> str:
    return _within_limits(read_text(path), str(path))


def _within_limits(text: str, name: str) -> str:
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        limits = f"{MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines"
        raise UserError(f"{name} is too long: a document can have at most {limits}.")
    return text


def _show(finding: Finding, path: Path) -> None:
    level = "warning" if finding.kind in WARNINGS else "error"
    label = f"{finding.kind} (warning)" if level == "warning" else finding.kind
    where = "" if finding.kind == "missing_file" else f" (source line {finding.source_line})"
    message = finding.message + where
    line = f"{excerpt(str(path), 4096)}:{finding.line}: {label}: {message}"
    if os.environ.get("GITHUB_ACTIONS") == "true":
        file = _escaped(_in_workspace(path)).replace(":", "%3A").replace(",", "%2C")
        line = f"::{level} file={file},line={finding.line},title={finding.kind}::{_escaped(line)}"
    click.echo(line)


def _in_workspace(path: Path) -> str:
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    full = path.resolve()
    return (full.relative_to(workspace) if full.is_relative_to(workspace) else path).as_posix()


def _escaped(text: str) -> str:
    text = text.replace("##[", "## [")  # the runner's older commands can start in mid-line
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
