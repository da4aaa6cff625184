"""A folder of JSONL files that hold one kind of record."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from transjury.records.base import digest
from transjury.records.errors import DamagedFileError, group_problems
from transjury.store.files import describe, read_text, write_text

T = TypeVar("T")
SUFFIX = ".jsonl"


class RecordFolder(Generic[T]):
    """Files are named by their cause, so the same fact written twice is one file.

    A name may hold slashes. A sharded folder spreads its names over 256 folders.
    """

    def __init__(
        self,
        folder: Path,
        model: type[T],
        *,
        sharded: bool = False,
        before_add: Callable[[], None] | None = None,
    ) -> None:
        self._before_add = before_add
        self.folder = folder
        self._model: Any = model
        self._sharded = sharded

    def __iter__(self) -> Iterator[T]:
        return self.under("")

    def __contains__(self, name: str) -> bool:
        return self.path(name).exists()

    def under(self, prefix: str) -> Iterator[T]:
        """The records of every file named `prefix/…`."""
        for path in self.files(prefix):
            yield from self.read_file(path)

    def files(self, prefix: str = "") -> list[Path]:
        folder = self._place(prefix) if prefix else self.folder
        return sorted(folder.rglob(f"*{SUFFIX}"), key=str)

    def names(self) -> list[str]:
        """Every file's name, without opening any."""
        skip = len(self.folder.parts) + self._sharded
        return ["/".join(path.parts[skip:]).removesuffix(SUFFIX) for path in self.files()]

    def get(self, name: str) -> list[T]:
        return self.read_file(self.path(name)) if name in self else []

    def add(self, name: str, records: Iterable[T]) -> bool:
        """Write a file unless it exists; say whether it was written."""
        if name in self:
            return False
        if self._before_add:
            self._before_add()
        write_text(self.path(name), self.serialise(records))
        return True

    def replace(self, name: str, records: Iterable[T]) -> None:
        self.get(name)  # a damaged file is reported, never overwritten
        write_text(self.path(name), self.serialise(records))

    def remove(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)

    def path(self, name: str) -> Path:
        return self._place(name + SUFFIX, key=name)

    def serialise(self, records: Iterable[T]) -> str:
        dump = _adapter(self._model).dump_json
        return b"".join(dump(record, exclude_none=True) + b"\n" for record in records).decode()

    def read_file(self, path: Path) -> list[T]:
        validate = _adapter(self._model).validator.validate_json
        records, problems = [], []
        # Not splitlines(): JSON strings may hold U+2028 and its kin unescaped.
        for number, line in enumerate(read_text(path).split("\n"), 1):
            try:
                records.append(validate(line))
            except ValidationError as error:
                if line.strip():
                    problems.append((f"{path}:{number}", describe(error)))
        if problems:
            raise DamagedFileError(*group_problems(problems))
        return records

    def _place(self, relative: str, key: str | None = None) -> Path:
        if relative.startswith("/") or ".." in relative.split("/"):
            raise ValueError(f"{relative!r} is not a name on a folder")
        shard = digest((key or relative).partition("/")[0])[:2] if self._sharded else ""
        return self.folder / shard / relative


@cache
def _adapter(model: Any) -> TypeAdapter[Any]:
    adapter = TypeAdapter(model)
    adapter.rebuild()
    return adapter
