"""The issue forms. In a form that somebody has edited, only the dropdowns' options change."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from transjury.records.config import Config
from transjury.records.entries import DIFFICULTIES
from transjury.records.entry_types import FORMS
from transjury.records.errors import UserError
from transjury.records.issues import ENTRY_LABEL
from transjury.setup.generated import is_edited, render, stamped
from transjury.store import Store
from transjury.store.files import read_text
from transjury.store.yaml_edit import child, set_key
from transjury.store.yaml_limits import check_limits
from transjury_scoring.languages import language


def wanted_forms(store: Store) -> dict[Path, str]:
    """Return the text that each form should have, by path."""
    config = store.config()
    forms = {}
    for entry_type in FORMS:
        path = _form_path(store, entry_type)
        if is_edited(path):
            forms[path] = _updated_form(path, entry_type, config)
        else:
            forms[path] = _new_form(entry_type, config)
    return forms


def forms_with_old_options(store: Store) -> list[Path]:
    """Return the forms whose dropdowns do not match `config.yaml`.

    Wording does not count, so a form that an earlier release wrote stays valid.
    """
    config = store.config()
    paths = []
    for entry_type in FORMS:
        path = _form_path(store, entry_type)
        if path.exists() and _updated_form(path, entry_type, config) != read_text(path):
            paths.append(path)
    return paths


def _form_path(store: Store, entry_type: str) -> Path:
    return store.root / ".github" / "ISSUE_TEMPLATE" / f"{entry_type}.yml"


def _dropdowns(config: Config) -> Mapping[str, Sequence[str]]:
    """Return the options of each dropdown, by the id of its field."""
    return {"domain": config.domains, "difficulty": DIFFICULTIES}


def _new_form(entry_type: str, config: Config) -> str:
    text = render(
        "form.yml",
        type=entry_type,
        fields=FORMS[entry_type],
        options=_dropdowns(config),
        label=ENTRY_LABEL.name,
        source=language(config.language_pair.source).name,
        target=language(config.language_pair.target).name,
    )
    return stamped(text)


def _updated_form(path: Path, entry_type: str, config: Config) -> str:
    """Return an existing form with current options. Refuse one that lacks a required field."""
    text = read_text(path)
    dropdowns = _dropdowns(config)
    form = _parse(path, text)
    for field in FORMS[entry_type]:
        attributes = _field_attributes(form, field.label)
        if attributes is None and field.required:
            raise UserError(
                f"{path}: no field has the label '{field.label}', by which the bot reads the "
                "form. Restore it, or delete the file and run 'transjury forms'."
            )
        if field.id in dropdowns:
            present = [option.value for option in _items(attributes, "options")]
            wanted = list(dropdowns[field.id])
            if present != wanted:
                text = set_key(text, "options", wanted, attributes)
                form = _parse(path, text)  # the update has moved what follows it
    return text


def _parse(path: Path, text: str) -> yaml.Node | None:
    try:
        check_limits(text)
        form: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}:{line}: {error.problem}") from None
    return form


def _field_attributes(form: yaml.Node | None, label: str) -> yaml.Node | None:
    """Return the `attributes` of the field with this label, in any letter case."""
    for field in _items(form, "body"):
        attributes = _value(field, "attributes")
        own_label = _value(attributes, "label")
        if own_label and str(own_label.value).casefold() == label.casefold():
            return attributes
    return None


def _items(mapping: yaml.Node | None, key: str) -> list[yaml.Node]:
    """Return the list under a key, or an empty list if there is none."""
    node = _value(mapping, key)
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _value(mapping: yaml.Node | None, key: str) -> yaml.Node | None:
    item = child(mapping, key)
    return item[1] if item else None
