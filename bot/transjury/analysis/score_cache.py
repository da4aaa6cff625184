"""The files under `results/scores`, which save computing a score twice."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from transjury.records.base import digest
from transjury.records.errors import DamagedFileError
from transjury.records.scores import Scores
from transjury.store import Store
from transjury.store.files import read_bytes

_KEYS_PER_FILE = 20_000
_MOST_FILES = 500
_KEYS = re.compile(rb'"keys":\["([0-9a-f",]+)"\]')


class ScoreCache:
    """Scores by key. New ones are held in memory until they are saved.

    A stored line is parsed when one of its keys is asked for, because a pass needs few of them.
    """

    def __init__(self, store: Store) -> None:
        self._folder = store.scores
        self._parsed: dict[bytes, Scores | None] = {}
        self._computed: dict[str, Scores] = {}
        self._unsaved: list[str] = []
        self._distinct: dict[Scores, Scores] = {}

    def get(self, key: str) -> Scores | None:
        if key in self._computed:
            return self._computed[key]
        line = self._line_by_key.get(key)
        return self._parse(line) if line else None

    def add(self, key: str, scores: Scores) -> Scores:
        """Remember new scores. Equal scores become one object, which is returned."""
        shared = self._distinct.setdefault(scores, scores)
        self._computed[key] = shared
        self._unsaved.append(key)
        return shared

    def save(self) -> bool:
        """Write the new scores, and say whether there were any.

        They go into new files, so that no other writer can clash with them.
        """
        keys = list(dict.fromkeys(self._unsaved))
        self._unsaved.clear()
        self._write(keys)
        return bool(keys)

    def store_only(self, keys: Collection[str]) -> bool:
        """Make the files hold each of these keys once, and no others. Say whether any changed."""
        unstored = dict.fromkeys(keys)
        outdated = []
        for path, lines in self._files.items():
            held = self._keys_held(lines)
            is_current = bool(held) and all(key in unstored for key in held)
            should_merge = len(self._files) > _MOST_FILES and len(held) < _KEYS_PER_FILE
            if is_current and not should_merge:
                for key in held:
                    unstored.pop(key, None)
            else:
                outdated.append(path)
        for path in outdated:
            path.unlink(missing_ok=True)
        self._write(list(unstored))
        self._unsaved.clear()
        del self._files
        return bool(unstored or outdated)

    def _write(self, keys: list[str]) -> None:
        for start in range(0, len(keys), _KEYS_PER_FILE):
            self._write_file(sorted(keys[start : start + _KEYS_PER_FILE]))

    def _write_file(self, keys: list[str]) -> None:
        """Write one line for each group of keys that share their scores."""
        groups: dict[int, list[str]] = defaultdict(list)
        by_id = {}
        for key in keys:
            scores = self.get(key)
            assert scores  # Only keys that have been scored are written.
            by_id[id(scores)] = scores
            groups[id(scores)].append(key)
        lines = [replace(by_id[number], keys=tuple(group)) for number, group in groups.items()]
        self._folder.add(digest(*keys), lines)

    def _keys_held(self, lines: list[bytes]) -> list[str]:
        """Return the keys in a file, or none if the file is damaged."""
        held: list[str] = []
        for line in lines:
            keys = _keys_in(line)
            if not keys or self._parse(line) is None:
                return []
            held += keys
        return held

    def _parse(self, line: bytes) -> Scores | None:
        if line not in self._parsed:
            try:
                self._parsed[line] = self._folder.parse_line(line)
            except ValidationError:
                self._parsed[line] = None  # Nothing is lost: its scores are computed again.
        return self._parsed[line]

    @cached_property
    def _files(self) -> dict[Path, list[bytes]]:
        files: dict[Path, list[bytes]] = {}
        for path in self._folder.files():
            try:
                files[path] = read_bytes(path).splitlines()
            except DamagedFileError:
                files[path] = []
        return files

    @cached_property
    def _line_by_key(self) -> dict[str, bytes]:
        line_by_key = {}
        for lines in self._files.values():
            for line in lines:
                for key in _keys_in(line):
                    line_by_key[key] = line
        return line_by_key


def _keys_in(line: bytes) -> list[str]:
    found = _KEYS.search(line)
    return found[1].decode().split('","') if found else []
