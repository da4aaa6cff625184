"""The issue forms. In one that someone has edited, only the dropdowns' options are changed."""

from pathlib import Path

import yaml

from transjury.domain.config import Config
from transjury.domain.entries import DIFFICULTIES, ENTRY_TYPES, EntryType
from transjury.domain.errors import UserError
from transjury.domain.form_fields import FORMS
from transjury.domain.issues import ENTRY_LABEL
from transjury.scaffold.generated import holds, is_edited, render, stamped
from transjury.store import Store
from transjury.store.files import read_text, write_text
from transjury.store.yaml_edit import child, set_key
from transjury_scoring.languages import language


def stale_forms(store: Store) -> list[Path]:
    """The forms that do not match `config.yaml`. A benchmark with none at all has none stale."""
    paths = {kind: _path(store, kind) for kind in ENTRY_TYPES}
    if not any(path.exists() for path in paths.values()):
        return []
    config = store.config()
    return [path for kind, path in paths.items() if not holds(path, _wanted(path, kind, config))]


def write_forms(store: Store) -> list[Path]:
    """Bring the forms up to date; return those that changed."""
    config = store.config()
    forms = {(path := _path(store, kind)): _wanted(path, kind, config) for kind in ENTRY_TYPES}
    changed = [path for path, text in forms.items() if not holds(path, text)]
    for path in changed:
        write_text(path, forms[path])
    return changed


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
        body = _value(yaml.compose(text, yaml.SafeLoader), "body")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}:{line}: {error.problem}") from None
    for element in body.value if isinstance(body, yaml.SequenceNode) else ():
        attributes = _value(element, "attributes")
        if (found := _value(attributes, "label")) and found.value == label:
            return attributes
    return None


def _options(attributes: yaml.Node | None) -> list[str]:
    options = _value(attributes, "options")
    return [node.value for node in options.value] if isinstance(options, yaml.SequenceNode) else []


def _value(node: yaml.Node | None, key: str) -> yaml.Node | None:
    return item[1] if (item := child(node, key)) else None
