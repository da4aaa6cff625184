"""A folder's records, grouped by one field. Parsing takes most of the time, so it is put off."""

import re
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from transjury.records.errors import DamagedFileError
from transjury.store.files import read_bytes
from transjury.store.record_folder import RecordFolder, is_blank

T = TypeVar("T")


class RecordGroups(Generic[T]):
    """The records of a folder by the value of a text field, each group in the order of the files.

    The files are read at once. A group is parsed when it is first asked for, and only then is a
    damaged line in it reported.
    """

    def __init__(self, folder: RecordFolder[T], field: str) -> None:
        self._folder = folder
        self._field = field
        self._parsed: dict[str, list[T]] = {}
        groups: dict[bytes, list[bytes]] = defaultdict(list)
        for path in folder.files():
            self._add_file(path, groups)
        # Parsing reports a wrong encoding.
        self._lines = {value.decode(errors="replace"): lines for value, lines in groups.items()}

    @property
    def values(self) -> set[str]:
        """The values that the field has."""
        return set(self._lines)

    def get(self, value: str) -> list[T]:
        """Return the records that have this value."""
        if value not in self._parsed:
            lines = self._lines.get(value, [])
            self._parsed[value] = self._parse(lines)
            lines.clear()  # to free the memory
        return self._parsed[value]

    def _add_file(self, path: Path, groups: dict[bytes, list[bytes]]) -> None:
        # A quotation mark inside a JSON string is escaped, so no text can look like the field.
        find_value = re.compile(rb'"%b":"([^"\\]*)"' % self._field.encode()).search
        for line in BytesIO(read_bytes(path).replace(b"\r", b"\n")):
            found = find_value(line)
            if found:
                groups[found[1]].append(line)
            elif not is_blank(line):
                [record] = self._parse([line])  # An editor may have laid it out in another way.
                groups[getattr(record, self._field).encode()].append(line)

    def _parse(self, lines: list[bytes]) -> list[T]:
        try:
            return list(map(self._folder.parse_line, lines))
        except ValidationError:
            for path in self._folder.files():
                self._folder.read_file(path)  # Its error names the file and the line.
            raise DamagedFileError(f"{self._folder.folder} changed while it was read") from None
