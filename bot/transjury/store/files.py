"""Reading and writing one file, with errors that name the file and line."""

import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from transjury.records.errors import DamagedFileError

T = TypeVar("T", bound=BaseModel)


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file, without its BOM and with `\\n` ending every line."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DamagedFileError(f"{path}:{line}: not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise DamagedFileError(f"{path}: {error.strerror}") from None


def read_bytes(path: Path) -> bytes:
    """Return a UTF-8 file without its BOM. JSON is parsed faster from bytes than from text."""
    try:
        return path.read_bytes().removeprefix(BOM_UTF8)
    except OSError as error:
        raise DamagedFileError(f"{path}: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    """Write a whole file or nothing, so that a killed process leaves no half-written one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
    partial.replace(path)


def read_json(path: Path, schema: type[T]) -> T:
    """Return a JSON file's content as an instance of `schema`."""
    try:
        return schema.model_validate_json(read_bytes(path))
    except ValidationError as error:
        from transjury.store.field_errors import locate_errors

        text = read_text(path)  # This raises if the fault is in the encoding.
        first = error.errors()[0]
        if first["type"] != "json_invalid":
            raise DamagedFileError(*locate_errors(path, text, error, schema)) from None
        position = re.search(r"at line (\d+)", first["msg"])
        line = position[1] if position else 1
        raise DamagedFileError(f"{path}:{line}: {first['msg']}") from None


def write_json(path: Path, record: BaseModel) -> None:
    """Write a record as indented JSON. Fields that have their default value are left out."""
    fields = {"format": 1} | record.model_dump(mode="json", exclude_defaults=True)
    write_text(path, to_json(fields, indent=2).decode() + "\n")


def read_yaml(path: Path, schema: type[T]) -> T:
    """Return a YAML file's content as an instance of `schema`."""
    import yaml  # It is slow to import, and `check` often reads no YAML.

    from transjury.store.field_errors import locate_errors
    from transjury.store.yaml_loader import find_lookalikes, load_yaml

    text = read_text(path)
    try:
        return schema.model_validate(load_yaml(text) or {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problems = [f"{path}:{line}: {error.problem}"]
    except ValidationError as error:
        problems = locate_errors(path, text, error, schema)
    except (yaml.YAMLError, ValueError) as error:
        problems = [f"{path}: {error}"]
    raise DamagedFileError(*find_lookalikes(path, text), *problems)
