"""What can be told about a suite without calling a model."""

from datetime import date
from importlib.util import find_spec
from typing import NamedTuple

from transjury.records.errors import UserError
from transjury.suites import models
from transjury.suites.cases import Case
from transjury.suites.folder import MissingFileError, Suite
from transjury.suites.unknown_keys import unknown_key_warnings
from transjury_providers import ProviderError
from transjury_providers.retirements import retirement
from transjury_providers.vendors import COMPATIBLE


class SuiteReview(NamedTuple):
    """A problem makes the suite invalid, and a warning does not."""

    problems: list[str]
    warnings: list[str]


def check_suite(suite: Suite, today: date) -> SuiteReview:
    """Check every case, recording and instruction of a suite."""
    problems = list(suite.problems)
    warnings = []
    # Recordings are often kept out of git, and a clone with none is still a valid suite.
    needs_recordings = suite.has_recordings()
    for case in suite.cases:
        path = suite.paths[case.id]
        for warning in case_warnings(case, today):
            warnings.append(f"{path}: {warning}")
        try:
            _check_case(suite, case)
        except MissingFileError as error:
            if needs_recordings:
                problems.append(f"{path}: {error}")
            else:
                warnings.append(f"{path}: {error}")
        except (UserError, ProviderError) as error:
            problems.append(f"{path}: {error}")

    for name in suite.instruction_names():
        try:
            suite.instruction(name)
        except UserError as error:
            problems.extend(error.problems)
    if not (suite.cases or suite.problems):
        problems.append(f"{suite.folder}: the suite has no case")
    return SuiteReview(problems, warnings)


def case_warnings(case: Case, today: date) -> list[str]:
    """Return warnings about a case's keys that have no effect, and its models that retire."""
    warnings = unknown_key_warnings(case)
    for model_id in _vendors_models(case):
        ending = retirement(model_id)
        if ending:
            warnings.append(ending.sentence(today))
    return warnings


def _vendors_models(case: Case) -> list[str]:
    """Return the models that a case names, except one on the user's own server."""
    named = []
    if case.provider != COMPATIBLE:
        named.append(case.config.model)
    if case.config.input_audio_transcription:
        named.append(case.config.input_audio_transcription.model)
    named.append(case.evaluation.judge_config.model)
    return [model_id for model_id in dict.fromkeys(named) if model_id]


def _check_case(suite: Suite, case: Case) -> None:
    """Raise an error if no protocol can run the case, or if a recording cannot be read."""
    models.speech_protocol(case)
    for name in case.recordings:
        path = suite.recording(name)
        has_audio_extra = find_spec("soundfile") and find_spec("soxr")
        if has_audio_extra:
            from transjury_providers.speech.audio import read_audio

            read_audio(path)
