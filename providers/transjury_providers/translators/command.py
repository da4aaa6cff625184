"""The user's own program as a system. It gets one entry as JSON, and prints the translation."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, ValidationError

from transjury_providers import prices
from transjury_providers.calls import Call, Model, Reply, Usage, entry_of
from transjury_providers.errors import FatalError, LostReplyError, ProviderError
from transjury_providers.translators import process
from transjury_providers.translators.variables import ProgramVariables

INSTALL_SECONDS = 1_800
_LONGEST_REASON = 300
_FIELD_OF_AN_ANSWER = re.compile(r'\A\s*\{.*"(translation|cost)"\s*:', re.DOTALL)


class _Answer(BaseModel):
    """The JSON that a program may print."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    translation: str
    cost: NonNegativeFloat | None = None
    status: Literal["ok", "truncated", "refused"] = "ok"


class ProgramTranslator:
    def __init__(self, model: Model, environ: Mapping[str, str]) -> None:
        if model.program is None:
            raise FatalError(f"{model.id} has no command. Only config.yaml can name one.")
        self._model = model
        self._program = model.program
        self._variables = ProgramVariables(model.program.variables, environ)
        self._has_answered = False

    def check(self, today: date) -> None:
        """Install the program, if that is asked for, and see that it can be found."""
        if self._program.install:
            self._install(self._program.install)
        name = self._program.words[0]
        path = str(self._program.folder.absolute() / name) if "/" in name else name
        if not shutil.which(path, path=self._variables.values["PATH"]):
            raise FatalError(
                f"The program of {self._model.id}, {name}, is missing or cannot be run."
            )

    def send(self, call: Call) -> Reply:
        source = call.turns[-1].text
        entry: dict[str, object] = {**entry_of(call, self._model), "source": source}
        if self._model.parameters:
            entry["parameters"] = dict(self._model.parameters)
        seconds = self._program.timeout
        ended = self._run(self._program.words, json.dumps(entry) + "\n", seconds)
        if ended.passed == "time":
            raise LostReplyError(f"The program was killed at its timeout of {seconds:g} seconds.")
        if ended.passed == "output":
            raise LostReplyError(f"The program printed over {process.MOST_BYTES:,} bytes.")
        if ended.exit_code:
            # A program that works may fail after it has paid. One that never worked is broken.
            failure = LostReplyError if self._has_answered else ProviderError
            raise failure(f"The program {self._failure(ended)}")

        reply = _read_reply(ended.output, source)
        self._has_answered = True
        usage = Usage(prices.tokens(source), prices.tokens(reply.text))
        cost = prices.cost(self._model, usage) if reply.cost is None else reply.cost
        text = self._variables.hide_in_translation(reply.text, source)
        return replace(reply, text=text, cost=cost, guessed_usage=usage)

    def _install(self, script: str) -> None:
        ended = self._run(["sh", "-e", "-c", script], "", INSTALL_SECONDS)
        step = f"The install step of {self._model.id}"
        if ended.passed:
            raise FatalError(f"{step} was killed at its limit on {ended.passed}.")
        if ended.exit_code:
            raise FatalError(f"{step} {self._failure(ended)}")

    def _run(self, words: Sequence[str], given: str, seconds: float) -> process.Ended:
        try:
            return process.run(
                words, given.encode(), self._variables.values, self._program.folder, seconds
            )
        except OSError as error:
            raise FatalError(f"{words[0]} could not be started: {error.strerror}.") from None

    def _failure(self, ended: process.Ended) -> str:
        """Describe a failure by its exit code and the last words of its errors."""
        errors = " ".join(self._variables.hide_in_errors(ended.last_errors).split())
        if len(errors) > _LONGEST_REASON:
            errors = "…" + errors[-_LONGEST_REASON:]
        sentence = f"exited with {ended.exit_code}: {errors or 'no reason given'}"
        if self._variables.unset:
            sentence += f" Not set: {', '.join(self._variables.unset)}."
        return sentence


def _read_reply(output: bytes, source: str) -> Reply:
    """Read what a program printed: JSON with the translation, or else the translation itself."""
    try:
        text = output.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise LostReplyError("The program's output is not UTF-8.") from None
    printed_json = _find_json(text)
    if printed_json is None:
        return Reply(text)
    try:
        answer = _Answer.model_validate_json(printed_json)
    except ValidationError as error:
        if _find_json(source):  # the source is such JSON, and so is its translation
            return Reply(text)
        problem = error.errors()[0]
        where = "".join(f"{field}: " for field in problem["loc"])
        raise LostReplyError(f"The program's JSON is wrong. {where}{problem['msg']}.") from None
    return Reply(answer.translation, answer.status, cost=answer.cost)


def _find_json(text: str) -> str | None:
    """Return what looks like a program's JSON: a whole text, or its last line after messages."""
    last_line = text.rstrip().rpartition("\n")[2]
    for candidate in (last_line, text):
        if _FIELD_OF_AN_ANSWER.match(candidate):
            return candidate
    return None
