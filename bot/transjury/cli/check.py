"""`transjury check`."""

from dataclasses import replace
from pathlib import Path

import click
import yaml
from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from transjury.analysis.scorer import rules_for
from transjury.cli.check_output import finding_line, json_line, summary_line
from transjury.dataset.files import find_documents
from transjury.records.config import Config, LanguagePair
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.files import read_text, read_yaml
from transjury.store.record_folder import RecordFolder
from transjury.store.yaml_edit import child
from transjury.store.yaml_limits import check_limits
from transjury_scoring import checks
from transjury_scoring.documents import MYST, format_of
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
_PATH = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Row(BaseModel):
    """One line of a `--jsonl` file."""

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
    languages = _languages(settings.language_pair, source_lang, target_lang)
    rules = rules_for(languages, settings.checks)
    if jsonl and not source:
        passed = _check_rows(jsonl, rules)
    elif source and translation and not jsonl:
        passed = _check_files(_file_pairs(source, translation), rules)
    else:
        raise click.UsageError("Give SOURCE and TRANSLATION, or --jsonl FILE.")
    ctx.exit(0 if passed else 1)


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


def _languages(default: LanguagePair, source: str | None, target: str | None) -> LanguagePair:
    """Return the configured languages, with any that were typed in their place."""
    codes = default.model_dump()
    for side, typed in (("source", source), ("target", target)):
        if typed:
            codes[side] = typed.strip().replace("_", "-")
    try:
        return LanguagePair.model_validate(codes)
    except ValidationError as error:
        wrong = error.errors()[0]["input"]
        raise UserError(f"'{wrong}' is not a language code such as fr or zh-cn.") from None


def _check_rows(path: Path, rules: checks.Rules) -> bool:
    """Print a result for each row of a JSONL file, and say whether all of them passed."""
    rows = RecordFolder(path.parent, Row).read_file(path)
    if not rows:
        raise UserError(f"{path} has no rows to check.")
    for row in rows:
        name = f"{path}: row {excerpt(str(row.id))}"
        _refuse_if_too_long(row.source, name)
        _refuse_if_too_long(row.translation, name)
    passed = True
    for row in rows:
        report = checks.check(row.source, row.translation, rules)
        click.echo(json_line(row.id, report))
        passed = passed and report.ok
    return passed


def _file_pairs(source: Path, translation: Path) -> list[tuple[Path, Path]]:
    """Return each source file with the path where its translation should be."""
    if source.is_dir() != translation.is_dir():
        raise UserError("Give two files or two folders, not one of each.")
    if not source.is_dir():
        return [(source, translation)]
    names = find_documents(source, besides=translation)
    return [(source / name, translation / name) for name in names]


def _check_files(pairs: list[tuple[Path, Path]], rules: checks.Rules) -> bool:
    """Print every finding and then a summary, and say whether all files passed."""
    faults_by_file = []
    for source, translation in pairs:
        findings = _findings(source, translation, rules)
        shown_path = translation if translation.exists() else source
        for finding in findings:
            click.echo(finding_line(finding, shown_path))
        faults_by_file.append(sum(not finding.is_warning for finding in findings))
    click.echo(summary_line(faults_by_file))
    return not any(faults_by_file)


def _findings(source: Path, translation: Path, rules: checks.Rules) -> list[Finding]:
    """Return the faults and warnings of one file, by line."""
    if not translation.exists():
        if "missing_file" in rules.ignore:
            return []
        return [Finding("missing_file", 1, 1, "There is no translation", excerpt(str(translation)))]
    file_rules = replace(rules, format=format_of(source) or MYST)
    report = checks.check(_read(source), _read(translation), file_rules)
    return report.faults_and_warnings


def _read(path: Path) -> str:
    text = read_text(path)
    _refuse_if_too_long(text, str(path))
    return text


def _refuse_if_too_long(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        limits = f"{MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines"
        raise UserError(f"{name} is too long: a document can have at most {limits}.")
