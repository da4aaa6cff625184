"""Prompt templates, each split into what all entries share, which is cached, and the rest."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from transjury.bundled import bundled
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.files import read_text

MAX_PROMPT_LENGTH = 200_000
REQUIRED = ("source_lang", "target_lang", "domain", "text")
PLACEHOLDERS = (*REQUIRED, "glossary", "glossary_matches")
_PER_ENTRY = frozenset({"domain", "text", "glossary_matches"})
_MOST_PROBLEMS = 10
_TOKEN = re.compile(r"\{\{|\}\}|\{([^{}\n]{0,80})\}|[{}]")


@dataclass(frozen=True)
class Prompt:
    name: str
    text: str

    @cached_property
    def placeholders(self) -> set[str]:
        return _placeholders(self.text)

    @property
    def needs_glossary(self) -> bool:
        return bool(self.placeholders & {"glossary", "glossary_matches"})

    @property
    def repeats_glossary(self) -> bool:
        """Whether the whole glossary is sent where it cannot be cached."""
        return "glossary" in _placeholders(self.parts[1])

    @cached_property
    def parts(self) -> tuple[str, str]:
        """The templates of the system message and of the user's turn."""
        for separator in ("\n\n", "\n"):
            pieces = self.text.split(separator)
            used = [_placeholders(piece) for piece in pieces]
            if not any("glossary" in names and names & _PER_ENTRY for names in used):
                shared, own = _shared_first(pieces, used)
                return separator.join(shared).strip(), separator.join(own).strip("\n")
        return "", self.text


def parse_prompt(name: str, text: str) -> Prompt:
    """Line endings and trailing spaces do not make a prompt a new version."""
    if len(text) > MAX_PROMPT_LENGTH:
        raise UserError(f"Prompt '{name}' is longer than {MAX_PROMPT_LENGTH:,} characters.")
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    prompt = Prompt(name, "\n".join(map(str.rstrip, text.split("\n"))).strip())
    missing = [each for each in REQUIRED if each not in prompt.placeholders]
    problems = [f"Prompt '{name}' lacks the placeholder {{{each}}}." for each in missing]
    for token in _TOKEN.finditer(text):
        if token[0] not in ("{{", "}}") and token[1] not in PLACEHOLDERS:
            line = text.count("\n", 0, token.start()) + 1
            problems.append(f"Prompt '{name}', line {line}: {_describe(token)}")
            if len(problems) == _MOST_PROBLEMS:
                break
    if problems:
        raise UserError(*problems)
    return prompt


def fill(template: str, values: Mapping[str, str]) -> str:
    """Braces inside a value stay as they are."""
    return _TOKEN.sub(lambda token: values[token[1]] if token[1] else token[0][0], template)


def glossary_lines(terms: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"{source} → {target}" for source, target in terms) or "(none)"


def prompt_names(store: Store) -> list[str]:
    """The benchmark's own prompts, and the shipped ones that it has not replaced."""
    shipped = (path.stem for path in bundled("prompts").glob("*.txt"))
    return sorted({*shipped, *store.prompt_names()})


def prompt_text(store: Store, name: str) -> str:
    if name in store.prompt_names():
        return store.prompt(name)
    return read_text(bundled("prompts") / f"{name}.txt")


def _placeholders(template: str) -> set[str]:
    return {token[1] for token in _TOKEN.finditer(template) if token[1]}


def _shared_first(pieces: list[str], used: list[set[str]]) -> tuple[list[str], list[str]]:
    """A {domain} ahead of the glossary moves behind it, or each domain would pay to cache it."""
    text_at = next(at for at, names in enumerate(used) if "text" in names)
    glossary_at = max((at for at in range(text_at) if "glossary" in used[at]), default=0)
    per_entry = [at for at, names in enumerate(used) if names & _PER_ENTRY]
    moved = {at for at in per_entry if at < glossary_at}
    end = glossary_at + 1 if moved else per_entry[0]
    shared = [pieces[at] for at in range(end) if at not in moved]
    return shared, [pieces[at] for at in sorted(moved)] + pieces[end:]


def _describe(token: re.Match[str]) -> str:
    if token[1] is None:
        return f"a lone '{token[0]}'. Write {token[0] * 2} for a literal brace."
    for near in get_close_matches(token[1].strip().lower(), PLACEHOLDERS, n=1, cutoff=0.7):
        return f"unknown placeholder {token[0]}. Did you mean {{{near}}}?"
    return f"unknown placeholder {token[0]}. Write {{{token[0]}}} for literal braces."
