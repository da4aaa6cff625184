"""A folder of JSONL files that hold one kind of record."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from transjury.records.base import digest
from transjury.records.errors import DamagedFileError, group_problems
from transjury.store.field_errors import describe
from transjury.store.files import read_bytes, read_text, write_text

T = TypeVar("T")
SUFFIX = ".jsonl"


class RecordFolder(Generic[T]):
    """Reads and writes named files of records.

    A file is named by its cause, so the same fact written twice is one file. A name may hold
    slashes. A `sharded` folder spreads its files over 256 subfolders, by the start of their names.
    `before_add` is called before each new file is written.
    """

    def __init__(
        self,
        folder: Path,
        record_type: type[T],
        *,
        sharded: bool = False,
        before_add: Callable[[], None] | None = None,
    ) -> None:
        self.folder = folder
        self._record_type: Any = record_type
        self._sharded = sharded
        self._before_add = before_add

    def __iter__(self) -> Iterator[T]:
        return self.under("")

    def __contains__(self, name: str) -> bool:
        return self.path(name).exists()

    def under(self, prefix: str) -> Iterator[T]:
        """Yield the records of every file named `prefix/…`."""
        for path in self.files(prefix):
            yield from self.read_file(path)

    def files(self, prefix: str = "") -> list[Path]:
        """Return the paths of the files named `prefix/…`, or of all files."""
        folder = self._shard_of(prefix) / prefix if prefix else self.folder
        return sorted(folder.rglob(f"*{SUFFIX}"), key=str)

    def names(self) -> list[str]:
        """Return every file's name, without opening any file."""
        folder_parts = len(self.folder.parts)
        if self._sharded:
            folder_parts += 1
        return ["/".join(path.parts[folder_parts:]).removesuffix(SUFFIX) for path in self.files()]

    def get(self, name: str) -> list[T]:
        """Return the records of one file. A file that does not exist has none."""
        return self.read_file(self.path(name)) if name in self else []

    def add(self, name: str, records: Iterable[T]) -> bool:
        """Write a file unless it exists, and return whether it was written."""
        if name in self:
            return False
        if self._before_add:
            self._before_add()
        write_text(self.path(name), self.serialise(records))
        return True

    def replace(self, name: str, records: Iterable[T]) -> None:
        """Write a file, whether or not it exists."""
        self.get(name)  # A damaged file is reported, and never overwritten.
        write_text(self.path(name), self.serialise(records))

    def remove(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)

    def path(self, name: str) -> Path:
        return self._shard_of(name) / (name + SUFFIX)

    def serialise(self, records: Iterable[T]) -> str:
        """Return the text of a file that holds these records."""
        dump = _adapter(self._record_type).serializer.to_json
        lines = [dump(record, exclude_none=True) + b"\n" for record in records]
        return b"".join(lines).decode()

    @cached_property
    def parse_line(self) -> Callable[[bytes], T]:
        """The function that turns one line into a record, or raises a `ValidationError`."""
        return _adapter(self._record_type).validator.validate_json

    def read_file(self, path: Path) -> list[T]:
        """Return the records in a file, or raise an error that names each damaged line."""
        parse_line = self.parse_line
        records = []
        problems = []
        for number, line in enumerate(read_bytes(path).splitlines(), 1):
            try:
                records.append(parse_line(line))
            except ValidationError as error:
                if not is_blank(line):
                    problems.append((f"{path}:{number}", describe(error)))
        if problems:
            read_text(path)  # This raises if the fault is in the encoding.
            raise DamagedFileError(*group_problems(problems))
        return records

    def _shard_of(self, name: str) -> Path:
        """Return the folder that a name is relative to. A name that would leave it is refused."""
        parts = name.split("/")
        if name.startswith("/") or ".." in parts:
            raise ValueError(f"{name!r} is not a name in a folder of records")
        if not self._sharded:
            return self.folder
        return self.folder / digest(parts[0])[:2]


def is_blank(line: bytes) -> bool:
    return not line.decode(errors="replace").strip()


@cache
def _adapter(record_type: Any) -> TypeAdapter[Any]:
    adapter = TypeAdapter(record_type)
    adapter.rebuild()  # Records put off building their validators, to keep the start fast.
    return adapter
