"""What can be told about a suite without calling a model."""

from collections.abc import Iterator
from datetime import date
from importlib.util import find_spec
from typing import NamedTuple

from transjury.records.errors import UserError
from transjury.suites import models
from transjury.suites.cases import Case
from transjury.suites.folder import MissingFileError, Suite
from transjury_providers import ProviderError
from transjury_providers.retirements import retirement


class Findings(NamedTuple):
    problems: list[str]
    warnings: list[str]


def check_suite(suite: Suite, today: date) -> Findings:
    found = Findings(list(suite.problems), [])
    # Recordings are often kept out of git, and a clone with none is still a valid suite.
    absent = found.problems if suite.has_recordings() else found.warnings
    for case in suite.cases:
        path = suite.paths[case.id]
        found.warnings.extend(f"{path}: {warning}" for warning in case_warnings(case, today))
        try:
            models.speech_protocol(case)
            for name in case.recordings:
                _check_recording(suite, name)
        except MissingFileError as error:
            absent.append(f"{path}: {error}")
        except (UserError, ProviderError) as error:
            found.problems.append(f"{path}: {error}")
    for name in suite.instruction_names():
        try:
            suite.instruction(name)
        except UserError as error:
            found.problems.extend(error.problems)
    if not (suite.cases or suite.problems):
        found.problems.append(f"{suite.folder}: the suite has no case")
    return found


def case_warnings(case: Case, today: date) -> Iterator[str]:
    yield from case.doubtful_keys()
    recogniser = case.config.input_audio_transcription
    named = [recogniser.model if recogniser else None, case.evaluation.judge_config.model]
    if case.provider != "openai_compatible":
        named.insert(0, case.config.model)
    for name in dict.fromkeys(named):
        if name and (ending := retirement(name)):
            yield ending.sentence(today)


def _check_recording(suite: Suite, name: str) -> None:
    path = suite.recording(name)
    if find_spec("soundfile") and find_spec("soxr"):
        from transjury_providers.speech.audio import read_audio

        read_audio(path)
