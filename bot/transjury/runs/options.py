"""The words of `/benchmark`, checked against the benchmark. Cheap, and imports no SDK."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from transjury.llm.models import aliases, resolve_model
from transjury.parsing.filters import parse_entry_filter
from transjury.parsing.words import as_count, as_list, as_switch, choose, parse_words
from transjury.records.config import Config
from transjury.records.entries import Entry
from transjury.records.entry_filter import ALL_ENTRIES
from transjury.records.errors import UserError
from transjury.runs.prompts import Prompt, parse_prompt, prompt_names, prompt_text
from transjury.runs.proposals import Proposal, is_trial_file, read_proposal
from transjury.runs.sampling import sample
from transjury.store import Store
from transjury_providers import Model

__all__ = ["FLOORS", "Batching", "Options", "is_trial_file", "parse_benchmark"]

FLOORS = ("copy", "glossary")
MAX_REPEATS = 20
MAX_SYSTEMS = 60
MAX_ANSWERS = 500_000
_SWITCHES = ("judge", "dry-run")
_KEYS = ("model", "prompt", "type", "domain", "difficulty", "n", "repeats", "batch", *_SWITCHES)

Batching = bool | Literal["always"]


@dataclass(frozen=True)
class Options:
    """`baselines` holds, for each prompt that a pull request affects, what it is compared with."""

    words: str
    models: tuple[Model, ...]
    floors: tuple[str, ...]
    prompts: tuple[Prompt, ...]
    entries: tuple[Entry, ...]
    repeats: int
    batch: Batching
    judge: bool
    dry_run: bool
    proposal: Proposal
    baselines: Mapping[str, Prompt]

    @property
    def trial(self) -> bool:
        return bool(self.baselines)

    @property
    def needs_glossary(self) -> list[str]:
        """What cannot run without a glossary, by name."""
        prompts = [f"prompt={prompt.name}" for prompt in self.prompts if prompt.needs_glossary]
        return prompts + ["model=glossary"] * ("glossary" in self.floors)


def parse_benchmark(
    words: str, store: Store, files: Mapping[str, str] = MappingProxyType({})
) -> Options:
    """`files` are a pull request's changed prompts and glossary. Reports every mistake at once."""
    config = store.config()
    given = parse_words(words, _KEYS)
    proposal = read_proposal(files, config)
    problems: list[str] = []
    models: list[Model] = []
    floors: list[str] = []
    prompts: list[Prompt] = []
    with _noting(problems):
        typed = given.get("model", "claude" if proposal else "")
        models, floors = _models(typed, config)
    with _noting(problems):
        if models or not floors:
            prompts = _prompts(given.get("prompt", ""), store, proposal)
    switches = dict.fromkeys(_SWITCHES, False)
    for key in switches.keys() & given.keys():
        with _noting(problems):
            switches[key] = as_switch(key, given[key])
    with _noting(problems):
        typed = given.get("batch", "false")
        batch: Batching = "always" if typed.casefold() == "always" else as_switch("batch", typed)
    with _noting(problems):
        repeats = as_count("repeats", given.get("repeats", "1"), MAX_REPEATS)
    with _noting(problems):
        entries = _entries(given, store, config)
    if problems:
        raise UserError(*problems)
    options = Options(
        words=" ".join(words.split()),
        models=tuple(models),
        floors=tuple(floors),
        prompts=tuple(prompts),
        entries=tuple(entries),
        repeats=repeats,
        batch=batch,
        judge=switches["judge"],
        dry_run=switches["dry-run"],
        proposal=proposal,
        baselines=_baselines(prompts, store, proposal),
    )
    _check(options, store, config)
    return options


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        problems += error.problems


def _models(typed: str, config: Config) -> tuple[list[Model], list[str]]:
    if not (names := as_list(typed)):
        choices = ", ".join([*aliases(config), *FLOORS])
        raise UserError(f"Name a model, as in model=claude. Choose from: {choices}.")
    floors = [name.casefold() for name in names if name.casefold() in FLOORS]
    models = [resolve_model(n, config, FLOORS) for n in names if n.casefold() not in FLOORS]
    return list(dict.fromkeys(models)), list(dict.fromkeys(floors))


def _prompts(typed: str, store: Store, proposal: Proposal) -> list[Prompt]:
    def text(name: str) -> str:
        return proposal.prompts[name] if name in proposal.prompts else prompt_text(store, name)

    known = sorted({*prompt_names(store), *proposal.prompts})
    stems = (name.removeprefix("prompts/").removesuffix(".txt") for name in as_list(typed))
    names = [choose(stem, known, "prompt") for stem in stems] or list(proposal.prompts)
    if not names and proposal.glossary:
        names = [name for name in known if Prompt(name, text(name)).needs_glossary]
    return [parse_prompt(name, text(name)) for name in dict.fromkeys(names or ["default"])]


def _baselines(prompts: list[Prompt], store: Store, proposal: Proposal) -> dict[str, Prompt]:
    """A new prompt has no old version, so it meets `default`."""
    known = prompt_names(store)
    old_names = {
        prompt.name: prompt.name if prompt.name in known else "default"
        for prompt in prompts
        if prompt.name in proposal.prompts or (proposal.glossary and prompt.needs_glossary)
    }
    return {new: parse_prompt(old, prompt_text(store, old)) for new, old in old_names.items()}


def _entries(given: Mapping[str, str], store: Store, config: Config) -> list[Entry]:
    entries = list(store.entries().values())
    domains = {*config.domains, *(entry.domain for entry in entries)}
    problems: list[str] = []
    entry_filter = ALL_ENTRIES
    with _noting(problems):
        entry_filter = parse_entry_filter(given, domains)
    entries = entry_filter.select(entries)
    with _noting(problems):
        count = as_count("n", given["n"], MAX_ANSWERS) if "n" in given else len(entries)
    if problems:
        raise UserError(*problems)
    if not entries:
        asked = entry_filter.describe()
        raise UserError(f"No entry has {asked}." if asked else "The benchmark has no entries yet.")
    return sample(entries, count)


def _check(options: Options, store: Store, config: Config) -> None:
    systems = len(options.models) * (len(options.prompts) + len(options.baselines))
    if systems > MAX_SYSTEMS:
        raise UserError(f"That is {systems} systems; one command can run {MAX_SYSTEMS}.")
    if (answers := systems * len(options.entries) * options.repeats) > MAX_ANSWERS:
        raise UserError(f"That is {answers:,} calls; one command can make {MAX_ANSWERS:,}.")
    if options.judge:
        resolve_model(config.judge.model, config)
    available = options.proposal.glossary or config.glossary_path
    if options.needs_glossary and not available and not store.glossary().terms:
        raise no_glossary(options.needs_glossary)


def no_glossary(needed_by: Iterable[str]) -> UserError:
    return UserError(
        f"The glossary is empty, and {' and '.join(needed_by)} cannot run without one. "
        "Set glossary_path in config.yaml, then run 'transjury glossary refresh'."
    )
