"""The systems that `/compare` names: those that can be run, and those that are only stored."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from transjury.analysis.corpus import Corpus
from transjury.analysis.question import find_system, retired_systems
from transjury.llm.models import aliases, resolve_model
from transjury.llm.prompts import NO_PROMPT, Prompt, parse_prompt, prompt_names, prompt_text
from transjury.parsing.words import choose
from transjury.records.errors import UserError
from transjury.runs.floors import FLOORS
from transjury.runs.options import takes_no_prompt
from transjury_providers import Model

_JOINING_WORDS = ("vs", "vs.", "versus", "against", "and", "with", "to", "&")


@dataclass(frozen=True)
class Runnable:
    """A model and a prompt, as they are now."""

    model: Model
    prompt: Prompt


@dataclass(frozen=True)
class Stored:
    """A system whose outputs are used as they are, such as an imported one."""

    id: str


NamedSystem = Runnable | Stored


def join_names(corpus: Corpus, words: Sequence[str]) -> list[str]:
    """Return the names in a list of words. A stored name with spaces needs no quotation marks."""
    stored = {name.casefold() for name in corpus.names.values()}
    names = []
    start = 0
    while start < len(words):
        end = len(words)
        while end > start + 1 and " ".join(words[start:end]).casefold() not in stored:
            end -= 1
        name = " ".join(words[start:end])
        if name.casefold() in stored or name.casefold() not in _JOINING_WORDS:
            names.append(name)
        start = end
    return names


def read_system(corpus: Corpus, typed: str) -> NamedSystem:
    """Return the system that a name stands for, or raise an error that says why there is none."""
    if typed.casefold() in FLOORS and find_system(corpus, typed) is None:
        raise _floor_error(typed)
    found = find_system(corpus, typed)
    if found is None:
        return _read_runnable(corpus, typed)

    system = corpus.systems[found]
    if system.kind == "floor":
        raise _floor_error(typed)
    is_superseded = corpus.names[found] != system.name
    if system.kind == "model" and not is_superseded:
        # Its model or its prompt may be gone by now. Its outputs can still be compared.
        with suppress(UserError):
            return _read_runnable(corpus, typed, usual_prompt=system.prompt)
    return Stored(found)


def is_retired(corpus: Corpus, typed: str, system: NamedSystem) -> bool:
    """Say whether `retired` in the config covers a system, even one that has never been run."""
    if find_system(corpus, typed) in retired_systems(corpus):
        return True
    if isinstance(system, Stored):
        return False
    for name in corpus.config.retired:
        with suppress(UserError):
            model, prompt = _read_model(corpus, name)
            if model == system.model and prompt in ("", system.prompt.name):
                return True
    return False


def _floor_error(typed: str) -> UserError:
    return UserError(
        f"'{typed}' is a floor, and a floor is never shipped. "
        "Name a model, or a system whose outputs were imported."
    )


def _read_runnable(corpus: Corpus, typed: str, usual_prompt: str = "default") -> Runnable:
    model, typed_prompt = _read_model(corpus, typed)
    if not model.vendor.takes_prompt:
        if typed_prompt:
            raise takes_no_prompt(model)
        return Runnable(model, NO_PROMPT)
    name = choose(typed_prompt or usual_prompt, prompt_names(corpus.store), "prompt")
    return Runnable(model, parse_prompt(name, prompt_text(corpus.store, name)))


def _read_model(corpus: Corpus, typed: str) -> tuple[Model, str]:
    """Return the model of `model:prompt`, and the prompt's name as typed, which may be empty."""
    model, _, prompt = typed.rpartition(":")
    own_ids = [model.id.casefold() for model in aliases(corpus.config).values()]
    if not model or typed.casefold() in own_ids:  # an id can hold a colon, as in llama3:8b
        model, prompt = typed, ""
    try:
        return resolve_model(model, corpus.config), prompt
    except UserError as error:
        imported = [one.name for one in corpus.systems.values() if one.kind == "imported"]
        if not imported:
            raise
        raise UserError(
            f"{error} The imported systems are: {', '.join(sorted(imported))}."
        ) from None
