"""The words of `/benchmark`, checked against the benchmark. Cheap, and imports no SDK."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from transjury.llm.models import aliases, resolve_model
from transjury.llm.prompts import NO_PROMPT, Prompt, parse_prompt, prompt_names, prompt_text
from transjury.parsing.filters import parse_entry_filter
from transjury.parsing.words import as_count, as_list, as_switch, choose, parse_words
from transjury.records.config import Config
from transjury.records.entries import Entry
from transjury.records.entry_filter import ALL_ENTRIES
from transjury.records.errors import UserError, collecting
from transjury.runs.floors import FLOORS
from transjury.runs.prompt_fit import fit_to_prompts
from transjury.runs.pull_request import Changes, read_changes
from transjury.runs.sampling import sample
from transjury.store import Store
from transjury_providers import Model

MAX_REPEATS = 20
MAX_SYSTEMS = 60
MAX_CALLS = 500_000
_KEYS = (
    "model",
    "prompt",
    "type",
    "domain",
    "difficulty",
    "n",
    "repeats",
    "batch",
    "judge",
    "dry-run",
)

Batching = bool | Literal["always"]


@dataclass(frozen=True)
class Options:
    """What a run is asked to do.

    `grid` holds each model with each prompt that it is to run. `baselines` holds, for each prompt
    that a pull request affects, the prompt that it is compared with.
    """

    words: str
    grid: tuple[tuple[Model, Prompt], ...]
    floors: tuple[str, ...]
    entries: tuple[Entry, ...]
    repeats: int
    batch: Batching
    judge: bool
    dry_run: bool
    changes: Changes
    baselines: Mapping[str, Prompt]

    @property
    def models(self) -> tuple[Model, ...]:
        return tuple(dict.fromkeys(model for model, _ in self.grid))

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        return tuple(dict.fromkeys(prompt for _, prompt in self.grid))

    @property
    def trial(self) -> bool:
        """Whether this tries out a pull request, and so enters no rating."""
        return bool(self.baselines)

    @property
    def needs_glossary(self) -> list[str]:
        """The words that name what cannot run without a glossary."""
        words = [f"prompt={prompt.name}" for prompt in self.prompts if prompt.needs_glossary]
        if "glossary" in self.floors:
            words.append("model=glossary")
        return words


def parse_benchmark(
    words: str, store: Store, files: Mapping[str, str] = MappingProxyType({})
) -> Options:
    """Read a command's words, or raise an error with every mistake in them.

    `files` are a pull request's changed prompts and glossary.
    """
    config = store.config()
    given = parse_words(words, _KEYS)
    changes = read_changes(files, config)

    problems: list[str] = []
    models: list[Model] = []
    floors: list[str] = []
    prompts: list[Prompt] = []
    with collecting(problems):
        models, floors = _read_models(given.get("model", "claude" if changes else ""), config)
    with collecting(problems):
        if any(model.vendor.takes_prompt for model in models) or not (models or floors):
            prompts = _read_prompts(given.get("prompt", ""), store, changes)
        elif models and "prompt" in given:
            raise takes_no_prompt(models[0])
    with collecting(problems):
        judge = as_switch("judge", given.get("judge", "false"))
    with collecting(problems):
        dry_run = as_switch("dry-run", given.get("dry-run", "false"))
    with collecting(problems):
        batch = _read_batching(given.get("batch", "false"))
    with collecting(problems):
        repeats = as_count("repeats", given.get("repeats", "1"), MAX_REPEATS)
    with collecting(problems):
        entries = _read_entries(given, store, config, prompts)
    if problems:
        raise UserError(*problems)

    options = Options(
        words=" ".join(words.split()),
        grid=_grid(models, prompts),
        floors=tuple(floors),
        entries=tuple(entries),
        repeats=repeats,
        batch=batch,
        judge=judge,
        dry_run=dry_run,
        changes=changes,
        baselines=_baselines(prompts, store, changes),
    )
    check_options(options, store, config)
    return options


def check_options(options: Options, store: Store, config: Config) -> None:
    """Refuse a run that is too large, or that lacks its judge or its glossary."""
    systems = len(options.grid) + len(options.models) * len(options.baselines)
    if systems > MAX_SYSTEMS:
        raise UserError(f"That is {systems} systems; one command can run {MAX_SYSTEMS}.")
    calls = systems * len(options.entries) * options.repeats
    if calls > MAX_CALLS:
        raise UserError(f"That is {calls:,} calls; one command can make {MAX_CALLS:,}.")
    if options.judge:
        judge = resolve_model(config.judge.model, config)
        if not judge.vendor.takes_prompt:
            raise UserError(f"{judge.id} takes no prompt, so it cannot be judge.model.")
    will_get_glossary = options.changes.glossary or config.glossary_path
    if options.needs_glossary and not will_get_glossary and not store.glossary().terms:
        raise no_glossary(options.needs_glossary)


def takes_no_prompt(model: Model) -> UserError:
    return UserError(f"{model.id} takes no prompt. Name it without one.")


def no_glossary(needed_by: Iterable[str]) -> UserError:
    return UserError(
        f"The glossary is empty, and {' and '.join(needed_by)} cannot run without one. "
        "Set glossary_path in config.yaml, then run 'transjury glossary refresh'."
    )


def _grid(models: list[Model], prompts: list[Prompt]) -> tuple[tuple[Model, Prompt], ...]:
    """Return each model with each prompt. One that takes no prompt stands there once."""
    grid: list[tuple[Model, Prompt]] = []
    for model in models:
        own_prompts = prompts if model.vendor.takes_prompt else [NO_PROMPT]
        grid.extend((model, prompt) for prompt in own_prompts)
    return tuple(grid)


def _read_models(typed: str, config: Config) -> tuple[list[Model], list[str]]:
    """Return the models and the floors that `model=` names."""
    names = as_list(typed)
    if not names:
        choices = ", ".join([*aliases(config), *FLOORS])
        raise UserError(f"Name a model, as in model=claude. Choose from: {choices}.")
    models = []
    floors = []
    for name in names:
        if name.casefold() in FLOORS:
            floors.append(name.casefold())
        else:
            models.append(resolve_model(name, config, also=FLOORS))
    return list(dict.fromkeys(models)), list(dict.fromkeys(floors))


def _read_prompts(typed: str, store: Store, changes: Changes) -> list[Prompt]:
    """Return the prompts that `prompt=` names, or those a pull request affects, or `default`."""

    def text_of(name: str) -> str:
        return changes.prompts[name] if name in changes.prompts else prompt_text(store, name)

    known = sorted({*prompt_names(store), *changes.prompts})
    names = []
    for name in as_list(typed):
        stem = name.removeprefix("prompts/").removesuffix(".txt")
        names.append(choose(stem, known, "prompt"))
    if not names:
        names = list(changes.prompts)
    if not names and changes.glossary:
        for name in known:
            prompt = Prompt(name, text_of(name))
            # A prompt for updates would keep all other entries out of the trial.
            if prompt.needs_glossary and not prompt.needs_update:
                names.append(name)
    if not names:
        names = ["default"]
    return [parse_prompt(name, text_of(name)) for name in dict.fromkeys(names)]


def _read_batching(typed: str) -> Batching:
    return "always" if typed.casefold() == "always" else as_switch("batch", typed)


def _read_entries(
    given: Mapping[str, str], store: Store, config: Config, prompts: list[Prompt]
) -> list[Entry]:
    """Return the entries that pass the filter, or a sample of `n=` of them."""
    entries = [entry for entry in store.entries().values() if not entry.deleted]
    domains = {*config.domains, *(entry.domain for entry in entries)}
    problems: list[str] = []
    entry_filter = ALL_ENTRIES
    count = len(entries)
    with collecting(problems):
        entry_filter = parse_entry_filter(given, domains)
    with collecting(problems):
        if "n" in given:
            count = as_count("n", given["n"], MAX_CALLS)
    if problems:
        raise UserError(*problems)

    entry_filter = fit_to_prompts(entry_filter, prompts, entries)
    selected = entry_filter.select(entries)
    if not selected:
        asked = entry_filter.describe()
        raise UserError(f"No entry has {asked}." if asked else "The benchmark has no entries yet.")
    return sample(selected, count)


def _baselines(prompts: list[Prompt], store: Store, changes: Changes) -> dict[str, Prompt]:
    """Return the present version of each affected prompt. A new one is compared with `default`."""
    known = prompt_names(store)
    baselines = {}
    for prompt in prompts:
        is_affected = prompt.name in changes.prompts or (changes.glossary and prompt.needs_glossary)
        if is_affected:
            old_name = prompt.name if prompt.name in known else "default"
            baselines[prompt.name] = parse_prompt(old_name, prompt_text(store, old_name))
    return baselines
