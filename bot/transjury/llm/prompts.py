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
_OLD_TEXTS = ("old_text", "old_translation")
PLACEHOLDERS = (*REQUIRED, "glossary", "glossary_matches", *_OLD_TEXTS)
_PER_ENTRY = frozenset({"domain", "text", "glossary_matches", *_OLD_TEXTS})
_MOST_PROBLEMS = 10
# A doubled brace, a name in braces (group 1), or a lone brace.
_BRACES = re.compile(r"\{\{|\}\}|\{([^{}\n]{0,80})\}|[{}]")


@dataclass(frozen=True)
class Prompt:
    """A template with placeholders such as {text}."""

    name: str
    text: str

    @cached_property
    def placeholders(self) -> set[str]:
        return _placeholders(self.text)

    @property
    def needs_glossary(self) -> bool:
        return bool(self.placeholders & {"glossary", "glossary_matches"})

    @property
    def needs_update(self) -> bool:
        """Whether it shows an old source or an old translation, which only an update has."""
        return not self.placeholders.isdisjoint(_OLD_TEXTS)

    @property
    def repeats_glossary(self) -> bool:
        """Whether the whole glossary is sent where it cannot be cached."""
        return "glossary" in _placeholders(self.user_template)

    @property
    def system_template(self) -> str:
        """The part that is the same for all entries."""
        return self._parts[0]

    @property
    def user_template(self) -> str:
        """The part that changes from entry to entry."""
        return self._parts[1]

    @cached_property
    def _parts(self) -> tuple[str, str]:
        """Split between paragraphs, or else between lines, so that the glossary is shared."""
        for separator in ("\n\n", "\n"):
            pieces = self.text.split(separator)
            if not any(_mixes_glossary_and_entry(piece) for piece in pieces):
                shared, per_entry = _divide(pieces)
                return separator.join(shared).strip(), separator.join(per_entry).strip("\n")
        return "", self.text


# Stands in for the prompt of a system that takes none, such as DeepL.
NO_PROMPT = Prompt("", "")


def parse_prompt(name: str, text: str) -> Prompt:
    """Check a template's placeholders. Line endings and trailing spaces make no new version."""
    if len(text) > MAX_PROMPT_LENGTH:
        raise UserError(f"Prompt '{name}' is longer than {MAX_PROMPT_LENGTH:,} characters.")
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    lines = [line.rstrip() for line in text.split("\n")]
    prompt = Prompt(name, "\n".join(lines).strip())

    problems = []
    for required in REQUIRED:
        if required not in prompt.placeholders:
            problems.append(f"Prompt '{name}' lacks the placeholder {{{required}}}.")
    for braces in _BRACES.finditer(text):
        if braces[0] in ("{{", "}}") or braces[1] in PLACEHOLDERS:
            continue
        line = text.count("\n", 0, braces.start()) + 1
        problems.append(f"Prompt '{name}', line {line}: {_describe_mistake(braces)}")
        if len(problems) == _MOST_PROBLEMS:
            break
    if problems:
        raise UserError(*problems)
    return prompt


def fill(template: str, values: Mapping[str, str]) -> str:
    """Put the values in a template. Braces inside a value stay as they are."""

    def replacement(braces: re.Match[str]) -> str:
        if braces[1]:
            return values[braces[1]]
        return braces[0][0]  # a doubled brace stands for one

    return _BRACES.sub(replacement, template)


def glossary_lines(terms: Iterable[tuple[str, str]]) -> str:
    """Write terms as a prompt shows them."""
    return "\n".join(f"{source} → {target}" for source, target in terms) or "(none)"


def prompt_names(store: Store) -> list[str]:
    """Return the names of the benchmark's own prompts and of the shipped ones."""
    shipped = [path.stem for path in bundled("prompts").glob("*.txt")]
    return sorted({*shipped, *store.prompt_names()})


def prompt_text(store: Store, name: str) -> str:
    """Return the benchmark's own prompt of this name, or else the shipped one."""
    if name in store.prompt_names():
        return store.prompt(name)
    return read_text(bundled("prompts") / f"{name}.txt")


def _placeholders(template: str) -> set[str]:
    return {braces[1] for braces in _BRACES.finditer(template) if braces[1]}


def _mixes_glossary_and_entry(piece: str) -> bool:
    names = _placeholders(piece)
    return "glossary" in names and bool(names & _PER_ENTRY)


def _divide(pieces: list[str]) -> tuple[list[str], list[str]]:
    """Return the pieces that all entries share, and the others.

    The shared part ends before the first piece that changes with the entry. But such a piece
    ahead of the glossary moves behind it, or each domain would pay to cache the glossary.
    """
    end_of_glossary = 0
    for position, piece in enumerate(pieces):
        names = _placeholders(piece)
        if "text" in names:
            break
        if "glossary" in names:
            end_of_glossary = position + 1

    shared: list[str] = []
    per_entry: list[str] = []
    for position, piece in enumerate(pieces):
        is_past_shared_part = bool(per_entry) and position >= end_of_glossary
        if is_past_shared_part or _placeholders(piece) & _PER_ENTRY:
            per_entry.append(piece)
        else:
            shared.append(piece)
    return shared, per_entry


def _describe_mistake(braces: re.Match[str]) -> str:
    written = braces[0]
    name = braces[1]
    if name is None:
        return f"a lone '{written}'. Write {written * 2} for a literal brace."
    near = get_close_matches(name.strip().lower(), PLACEHOLDERS, n=1, cutoff=0.7)
    if near:
        return f"unknown placeholder {written}. Did you mean {{{near[0]}}}?"
    return f"unknown placeholder {written}. Write {{{written}}} for literal braces."
