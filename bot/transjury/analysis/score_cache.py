"""The files under `results/scores`, which save computing a score twice."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from transjury.records.base import digest
from transjury.records.errors import DamagedFileError
from transjury.records.scores import Scores
from transjury.store import Store

_KEYS_PER_FILE = 20_000
_MOST_FILES = 500


class ScoreCache:
    """Scores by key. New ones are held in memory until they are saved."""

    def __init__(self, store: Store) -> None:
        self._folder = store.scores
        self._unsaved: dict[str, Scores] = {}
        self._distinct: dict[Scores, Scores] = {}

    def get(self, key: str) -> Scores | None:
        return self._by_key.get(key)

    def add(self, key: str, scores: Scores) -> Scores:
        """Remember new scores. Equal scores become one object, which is returned."""
        shared = self._distinct.setdefault(scores, scores)
        self._by_key[key] = shared
        self._unsaved[key] = shared
        return shared

    def save(self) -> bool:
        """Write the new scores, and say whether there were any.

        They go into new files, so that no other writer can clash with them.
        """
        keys = list(self._unsaved)
        self._unsaved.clear()
        self._write(keys)
        return bool(keys)

    def store_only(self, keys: Collection[str]) -> bool:
        """Make the files hold each of these keys once, and no others. Say whether any changed."""
        unstored = dict.fromkeys(keys)
        outdated = []
        for path, lines in self._files.items():
            held = _keys_of(lines)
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
        for key in keys:
            groups[id(self._by_key[key])].append(key)
        lines = [replace(self._by_key[group[0]], keys=tuple(group)) for group in groups.values()]
        self._folder.add(digest(*keys), lines)

    @cached_property
    def _files(self) -> dict[Path, list[Scores]]:
        files: dict[Path, list[Scores]] = {}
        for path in self._folder.files():
            try:
                files[path] = self._folder.read_file(path)
            except DamagedFileError:
                files[path] = []  # nothing is lost: its scores are computed again
        return files

    @cached_property
    def _by_key(self) -> dict[str, Scores]:
        by_key = {}
        for lines in self._files.values():
            for line in lines:
                for key in line.keys:
                    by_key[key] = line
        return by_key


def _keys_of(lines: list[Scores]) -> list[str]:
    keys: list[str] = []
    for line in lines:
        keys += line.keys
    return keys
