"""The files of one suite. Nothing outside its folder is read, whatever a case or a link says."""

import json
from pathlib import Path
from typing import Any

from transjury.parsing.words import choose
from transjury.records.errors import UserError
from transjury.records.suites import ORIGINAL
from transjury.store.files import read_json, read_text
from transjury.suites.cases import Case
from transjury.suites.instructions import OWN, Instruction, read_instruction

MEGABYTE = 1024 * 1024
MAX_CASE_MB = 1
MAX_AUDIO_MB = 10
AUDIO_SUFFIXES = (".wav", ".flac")


class MissingFileError(UserError):
    """A case names a file that the suite does not have."""


class Suite:
    """A folder of test cases, with their recordings and instructions.

    `cases` are the valid cases in the order of their ids, and `paths` has the file of each id.
    `problems` say what is wrong with the other files.
    """

    def __init__(self, folder: Path) -> None:
        if not (folder / "test-cases").is_dir():
            raise UserError(f"{folder} is not a suite: it has no test-cases folder.")
        self.folder = folder
        self.results_folder = folder / "results"
        self.cases: list[Case] = []
        self.paths: dict[str, Path] = {}
        self.problems: list[str] = []
        self._resolved_folder = folder.resolve()
        for path in self._files("test-cases", ".json"):
            try:
                self._add_case(path)
            except UserError as error:
                self.problems += error.problems
        self.cases.sort(key=lambda case: case.id)

    def instruction_names(self) -> list[str]:
        """Return the name of each file in instructions/."""
        return [path.stem for path in self._files("instructions", ".md")]

    def instruction(self, typed: str) -> Instruction:
        """Return the instruction with the name that was typed."""
        paths = {path.stem: path for path in self._files("instructions", ".md")}
        name = choose(typed.removesuffix(".md"), {ORIGINAL, *paths}, "instruction")
        if name not in paths:
            return OWN
        self._check_file(paths[name], MAX_CASE_MB)
        return read_instruction(paths[name])

    def recording(self, name: str) -> Path:
        """Return the path of the audio file that a case names."""
        path = self._path_of(name)
        if path.suffix.lower() not in AUDIO_SUFFIXES:
            raise UserError(f"{path}: audio must be a WAV or FLAC file")
        self._check_file(path, MAX_AUDIO_MB)
        return path

    def has_recordings(self) -> bool:
        """Say whether audio/ holds any recording."""
        return any(self._files("audio", suffix) for suffix in AUDIO_SUFFIXES)

    def _add_case(self, path: Path) -> None:
        self._check_file(path, MAX_CASE_MB)
        case = read_json(path, Case)
        try:
            # pydantic silently keeps the last of two equal keys, so read the file once more.
            json.loads(read_text(path), object_pairs_hook=_refuse_repeated_keys)
            for name in case.recordings:
                self._check_inside(self._path_of(name))
        except (ValueError, UserError) as error:
            raise UserError(f"{path}: {error}") from None
        if case.id in self.paths:
            raise UserError(f"{path}: the id {case.id} is also used by {self.paths[case.id]}")
        self.paths[case.id] = path
        self.cases.append(case)

    def _files(self, subfolder: str, suffix: str) -> list[Path]:
        """Return the files with this suffix at any depth of a subfolder, but no hidden ones."""
        found = (self.folder / subfolder).rglob("[!.]*")
        return sorted(path for path in found if path.suffix.lower() == suffix)

    def _path_of(self, name: str) -> Path:
        return self.folder / name.replace("\\", "/")  # the case may come from Windows

    def _check_file(self, path: Path, most_mb: int) -> None:
        """Raise `UserError` unless this is a file inside the suite, and within its size limit."""
        self._check_inside(path)
        if not path.is_file():
            raise MissingFileError(f"{path}: no such file")
        if path.stat().st_size > most_mb * MEGABYTE:
            raise UserError(f"{path}: larger than the limit of {most_mb} MB")

    def _check_inside(self, path: Path) -> None:
        try:
            is_inside = path.resolve().is_relative_to(self._resolved_folder)
            path.exists()  # raises for a name that is too long
        except (OSError, RuntimeError, ValueError):
            raise UserError(f"{str(path)[:200]!r} is not a usable path") from None
        if not is_inside:
            raise UserError(f"{path} leads outside the suite")


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> None:
    seen = set()
    for key, _ in pairs:
        if key in seen:
            raise ValueError(f"'{key}' is set twice")
        seen.add(key)
