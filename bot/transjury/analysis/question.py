"""The question that the verdict answers and that the votes go to."""

from dataclasses import dataclass

from transjury.analysis.corpus import Corpus
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter


@dataclass(frozen=True)
class Question:
    """Which of these systems to ship for these entries. The one in production always takes part.

    `systems` holds ids. With none, it is every system that is not retired or superseded.
    """

    systems: tuple[str, ...] = ()
    entry_filter: EntryFilter = ALL_ENTRIES


def current_question(corpus: Corpus) -> Question:
    """Return the question that is being asked now."""
    return Question()


def find_system(corpus: Corpus, typed: str) -> str | None:
    """Return the id of the system that a user named, or None if no such system has been run.

    The model may be an alias. A model with no prompt means its `default` prompt, or its only one.
    """
    ids = {name.casefold(): system for system, name in corpus.names.items()}
    typed = typed.strip().casefold()
    if typed in ids:
        return ids[typed]

    model, _, prompt = typed.partition(":")
    model = _model_of_alias(corpus, model)
    if prompt:
        return ids.get(f"{model}:{prompt}")
    for name in (model, f"{model}:default"):
        if name in ids:
            return ids[name]
    found = [system for system in current_systems(corpus) if _has_model(corpus, system, model)]
    return found[0] if len(found) == 1 else None


def current_systems(corpus: Corpus) -> list[str]:
    """Return the ids of the systems that no later version with the same name has superseded."""
    return [
        system.id for system in corpus.systems.values() if corpus.names[system.id] == system.name
    ]


def production_system(corpus: Corpus) -> str | None:
    """Return the id of the system in use, if the config names one that has been run."""
    typed = corpus.config.production
    return find_system(corpus, typed) if typed else None


def retired_systems(corpus: Corpus) -> set[str]:
    """Return the ids of the retired systems. A model with no prompt retires all its prompts."""
    retired = set()
    for typed in corpus.config.retired:
        found = find_system(corpus, typed)
        if found:
            retired.add(found)
        model = _model_of_alias(corpus, typed.strip().casefold())
        retired.update(system for system in corpus.systems if _has_model(corpus, system, model))
    return retired


def _has_model(corpus: Corpus, system: str, model: str) -> bool:
    return corpus.systems[system].model.casefold() == model


def _model_of_alias(corpus: Corpus, typed: str) -> str:
    """Return the name under which an alias's outputs are stored. Any other name stays as it is."""
    # The table of vendors takes time to load, and most names need no alias.
    from transjury.llm.models.names import aliases, display_name

    for alias, model in aliases(corpus.config).items():
        if alias.casefold() == typed:
            return display_name(model, corpus.config).casefold()
    return typed
