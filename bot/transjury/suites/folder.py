"""The files of one suite. Nothing outside its folder is read, whatever a case or a link says."""

import json
from collections import Counter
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


class Suite:
    """`cases` are the valid ones, by id; `problems` say what is wrong with the rest."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "test-cases").is_dir():
            raise UserError(f"{folder} is not a suite: it has no test-cases folder.")
        self.folder = folder
        self.results_folder = folder / "results"
        self.problems: list[str] = []
        self.paths: dict[str, Path] = {}
        self._root = folder.resolve()
        self.cases = sorted(self._read_cases(), key=lambda case: case.id)

    def instruction_names(self) -> list[str]:
        return [path.stem for path in self._files("instructions", ".md")]

    def instruction(self, name: str) -> Instruction:
        paths = {path.stem: path for path in self._files("instructions", ".md")}
        name = choose(name.removesuffix(".md"), {ORIGINAL, *paths}, "instruction")
        return read_instruction(self._inside(paths[name], MAX_CASE_MB)) if name in paths else OWN

    def recording(self, name: str) -> Path:
        path = self.folder / name.replace("\\", "/")
        if path.suffix.lower() not in AUDIO_SUFFIXES:
            raise UserError(f"{path}: audio must be a WAV or FLAC file")
        return self._inside(path, MAX_AUDIO_MB)

    def has_recordings(self) -> bool:
        return any(self._files("audio", suffix) for suffix in AUDIO_SUFFIXES)

    def _read_cases(self) -> list[Case]:
        cases = []
        for path in self._files("test-cases", ".json"):
            try:
                cases.append(self._read_case(path))
            except UserError as error:
                self.problems += error.problems
        return cases

    def _read_case(self, path: Path) -> Case:
        case = read_json(self._inside(path, MAX_CASE_MB), Case)
        try:
            json.loads(read_text(path), object_pairs_hook=_refuse_repeats)
            for name in case.recordings:
                self._refuse_outside(self.folder / name.replace("\\", "/"))
        except (ValueError, UserError) as error:
            raise UserError(f"{path}: {error}") from None
        if (first := self.paths.setdefault(case.id, path)) != path:
            raise UserError(f"{path}: the id {case.id} is also used by {first}")
        return case

    def _files(self, folder: str, suffix: str) -> list[Path]:
        found = (self.folder / folder).rglob("[!.]*")
        return sorted(path for path in found if path.suffix.lower() == suffix)

    def _inside(self, path: Path, most_mb: int) -> Path:
        self._refuse_outside(path)
        if not path.is_file():
            raise MissingFileError(f"{path}: no such file")
        if path.stat().st_size > most_mb * MEGABYTE:
            raise UserError(f"{path}: larger than the limit of {most_mb} MB")
        return path

    def _refuse_outside(self, path: Path) -> None:
        try:
            inside = path.resolve().is_relative_to(self._root)
            path.exists()  # raises for a name that is too long
        except (OSError, RuntimeError, ValueError):
            raise UserError(f"{str(path)[:200]!r} is not a usable path") from None
        if not inside:
            raise UserError(f"{path} leads outside the suite")


class MissingFileError(UserError):
    pass


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"'{key}' is set twice")
