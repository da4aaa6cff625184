"""The question that the verdict answers and that the votes go to."""

from dataclasses import dataclass

from transjury.analysis.corpus import Corpus
from transjury.records.base import digest
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter
from transjury.records.entry_types import TYPE_RULES
from transjury.records.questions import Comparison, StoredDecision
from transjury.reports import phrase


@dataclass(frozen=True)
class Question:
    """Which of these systems to ship for these entries. The one in production always takes part.

    `systems` holds ids. With none, it is every system that is not retired or superseded.
    `id` names the comparison that asked this. It is empty if nobody has asked.
    """

    systems: tuple[str, ...] = ()
    entry_filter: EntryFilter = ALL_ENTRIES
    id: str = ""


def current_question(corpus: Corpus) -> Question:
    """Return the question that is being asked now. It stays the question once it is decided."""
    comparison = current_comparison(corpus)
    return question_of(comparison) if comparison else Question()


def current_comparison(corpus: Corpus, but_for: str = "") -> Comparison | None:
    """Return the newest comparison, unless it was cancelled. `but_for` is an id to leave out."""
    store = corpus.store
    comparisons = []
    for asked in store.comparisons:
        if asked.id != but_for and not _was_cancelled_as_a_run(corpus, asked):
            comparisons.append(asked)
    newest = max(comparisons, key=lambda asked: (asked.at, asked.id), default=None)
    if newest is None or newest.id in store.cancellations:
        return None
    return newest


def _was_cancelled_as_a_run(corpus: Corpus, comparison: Comparison) -> bool:
    """Say whether `/cancel` came before the run's last report. Then this replaced no question."""
    if comparison.id not in corpus.store.cancellations:
        return False
    report = corpus.store.latest_report(comparison.id)
    return report is not None and report.state != "done"


def question_of(comparison: Comparison) -> Question:
    entry_filter = EntryFilter(types=comparison.types, domains=comparison.domains)
    return Question(comparison.systems, entry_filter, comparison.id)


def systems_in_question(corpus: Corpus, question: Question) -> list[str]:
    """Return the ids of the systems that a question is between, production first.

    The others are in the order in which they were named, or else oldest first.
    """
    asked = list(question.systems)
    if not asked:
        asked = [one for one in current_systems(corpus) if corpus.systems[one].kind != "floor"]
        asked.sort(key=lambda one: (corpus.systems[one].created, corpus.names[one]))
    retired = retired_systems(corpus)
    systems = [one for one in asked if one in corpus.systems and one not in retired]
    production = production_system(corpus)
    if production:
        systems.insert(0, production)
    return list(dict.fromkeys(systems))


def question_sentence(corpus: Corpus, comparison: Comparison) -> str:
    """Return what a comparison asks, as plain text."""
    question = question_of(comparison)
    names = [corpus.names[system] for system in systems_in_question(corpus, question)]
    if not names:
        return ""  # all of them have been retired
    return phrase(
        "compare.asked",
        names=names,
        has_production=production_system(corpus) is not None,
        types=[TYPE_RULES[name].plural for name in comparison.types],
        domains=comparison.domains,
    )


def decision_name(corpus: Corpus, question: Question) -> str:
    """Return the name under which a question's decision is stored.

    A question that nobody asked becomes a new one when its systems or production change.
    """
    if question.id:
        return question.id
    systems = sorted(systems_in_question(corpus, question))
    production = production_system(corpus) or ""
    return "all-" + digest(production, question.entry_filter.describe(), *systems)


def stored_decision(corpus: Corpus, question: Question) -> StoredDecision | None:
    """Return the decision on a question, if it has settled and that was recorded.

    A decision lapses if its system is retired, or if one of its voters is excluded.
    """
    decisions = corpus.store.decisions.get(decision_name(corpus, question))
    if not decisions or decisions[0].ship_id in retired_systems(corpus):
        return None
    counted = {vote.voter.key for vote in corpus.judgments}
    return decisions[0] if counted.issuperset(decisions[0].people) else None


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
