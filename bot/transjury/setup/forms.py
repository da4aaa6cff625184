"""The issue forms. In one that someone has edited, only the dropdowns' options are changed."""

from pathlib import Path

import yaml

from transjury.parsing.form_fields import FORMS
from transjury.records.config import Config
from transjury.records.entries import DIFFICULTIES, ENTRY_TYPES, EntryType
from transjury.records.errors import UserError
from transjury.records.issues import ENTRY_LABEL
from transjury.setup.generated import is_edited, render, stamped
from transjury.store import Store
from transjury.store.files import read_text
from transjury.store.yaml_edit import child, set_key
from transjury.store.yaml_limits import check_limits
from transjury_scoring.languages import language


def wanted_forms(store: Store) -> dict[Path, str]:
    config = store.config()
    return {(path := _path(store, kind)): _wanted(path, kind, config) for kind in ENTRY_TYPES}


def _path(store: Store, entry_type: EntryType) -> Path:
    return store.root / ".github" / "ISSUE_TEMPLATE" / f"{entry_type}.yml"


def _wanted(path: Path, entry_type: EntryType, config: Config) -> str:
    options = {"domain": config.domains, "difficulty": DIFFICULTIES}
    if not is_edited(path):
        return stamped(
            render(
                "form.yml",
                type=entry_type,
                fields=FORMS[entry_type],
                options=options,
                label=ENTRY_LABEL.name,
                source=language(config.language_pair.source).name,
                target=language(config.language_pair.target).name,
            )
        )
    text = read_text(path)
    for field in FORMS[entry_type]:
        attributes = _attributes(path, text, field.label)
        if attributes is None and field.required:
            raise UserError(
                f"{path}: no field has the label '{field.label}', by which the bot reads the "
                "form. Restore it, or delete the file and run 'transjury forms'."
            )
        if field.id in options and _options(attributes) != list(options[field.id]):
            text = set_key(text, "options", list(options[field.id]), attributes)
    return text


def _attributes(path: Path, text: str, label: str) -> yaml.Node | None:
    try:
        check_limits(text)
        body = _value(yaml.compose(text, yaml.SafeLoader), "body")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}:{line}: {error.problem}") from None
    for element in body.value if isinstance(body, yaml.SequenceNode) else ():
        attributes = _value(element, "attributes")
        if (found := _value(attributes, "label")) and str(
            found.value
        ).casefold() == label.casefold():
            return attributes
    return None


def _options(attributes: yaml.Node | None) -> list[str]:
    options = _value(attributes, "options")
    return [node.value for node in options.value] if isinstance(options, yaml.SequenceNode) else []


def _value(node: yaml.Node | None, key: str) -> yaml.Node | None:
    return item[1] if (item := child(node, key)) else None
