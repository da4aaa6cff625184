"""Reading the body that GitHub makes from an entry form."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from transjury.parsing.typed_text import half_width, plain_lines
from transjury.parsing.words import choose
from transjury.records.entries import DIFFICULTIES, Context, Entry, EntryType
from transjury.records.entry_types import FORMS, TYPE_RULES, FormField
from transjury.records.errors import UserError

MAX_ALTERNATIVES = 20
_MAX_OTHER_LENGTH = 2_000
_HEADING = re.compile(r"^### (?P<label>.*\S)[^\S\n]*$", re.MULTILINE)
_LIST_SEPARATORS = ",;，；、،؛"
_BULLET = re.compile(r"^(?:[-*+]|\d+[.)]) ")


def form_type(body: str) -> EntryType | None:
    """Return the type of the form that a body came from.

    An issue can lack the form's label, so the heading of the form's first field decides.
    """
    for heading in _HEADING.finditer(plain_lines(body)):
        for entry_type, fields in FORMS.items():
            if heading["label"].casefold() == fields[0].label.casefold():
                return entry_type
    return None


def type_in_title(title: str) -> EntryType | None:
    """Return the type of the form whose own title, such as "New term", starts this title."""
    for entry_type in FORMS:
        if re.match(rf"\s*new\s+{entry_type}(?![a-z])", half_width(title), re.IGNORECASE):
            return entry_type
    return None


def read_fields(body: str, entry_type: EntryType) -> dict[str, str]:
    """Return each field's text by the field's id. Only the form's own headings divide the body."""
    text = plain_lines(body)
    by_label = {field.label.casefold(): field for field in FORMS[entry_type]}
    headings = [match for match in _HEADING.finditer(text) if match["label"].casefold() in by_label]
    fields = [by_label[heading["label"].casefold()] for heading in headings]
    _refuse_repeats(fields)
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    values = {field.id: "" for field in FORMS[entry_type]}
    for field, heading, end in zip(fields, headings, ends, strict=False):
        values[field.id] = _value(field, text[heading.end() : end])
    return values


def parse_entry(
    entry_id: str, entry_type: EntryType, values: dict[str, str], domains: Sequence[str]
) -> Entry:
    """Return the entry that the fields describe, or raise an error that lists everything to fix."""
    problems = []
    for field in TYPE_RULES[entry_type].fields:
        problem = _problem(field, values[field.id], entry_type)
        if problem:
            problems.append(problem)
    dropdowns: dict[str, Any] = {}
    for name, options in (("domain", domains), ("difficulty", DIFFICULTIES)):
        if values[name]:
            try:
                dropdowns[name] = choose(values[name], options, name)
            except UserError as error:
                problems += error.problems
    alternatives = _alternatives(values.get("alternatives", ""), values["reference"])
    if len(alternatives) > MAX_ALTERNATIVES:
        problems.append(f"Give at most {MAX_ALTERNATIVES} alternatives.")
    if problems:
        raise UserError(*problems)
    context = values.get("context")
    return Entry(
        id=entry_id,
        type=entry_type,
        source=values["source"],
        reference=values["reference"],
        alternatives=alternatives,
        contexts=(Context(text=context),) if context else (),
        origin=values["origin"],
        **dropdowns,
    )


def _refuse_repeats(fields: list[FormField]) -> None:
    problems = []
    for field, count in Counter(fields).items():
        if count > 1:
            problems.append(
                f"The line '### {field.label}' occurs more than once, so it is ambiguous where "
                "that field begins. Change the one inside your text."
            )
    if problems:
        raise UserError(*problems)


def _value(field: FormField, raw: str) -> str:
    """Return the text under a heading, or "" for GitHub's ways of showing an empty field."""
    text = raw.strip()
    if text == "_No response_" or (field.kind == "dropdown" and text == "None"):
        return ""
    if field.kind == "textarea" and "\n" in text:
        return raw.lstrip("\n").rstrip()  # the first line's indent has a meaning in Markdown
    return text


def _problem(field: FormField, value: str, entry_type: EntryType) -> str | None:
    limit = _MAX_OTHER_LENGTH
    if field.id in ("source", "reference"):
        limit = TYPE_RULES[entry_type].max_length
    if field.required and not value:
        return f"'{field.label}' is empty."
    if len(value) > limit:
        return f"'{field.label}' has {len(value):,} characters; the limit is {limit:,}."
    if field.kind == "input" and "\n" in value:
        return f"'{field.label}' must be one line."
    return None


def _alternatives(typed: str, reference: str) -> tuple[str, ...]:
    """Split a list that was typed with line breaks, commas or bullets, and drop repeats."""
    # A separator that the reference itself contains is part of the term.
    separators = "".join(mark for mark in _LIST_SEPARATORS if mark not in reference)
    alternatives = []
    for piece in re.split(f"[\n{separators}]", typed):
        text = _BULLET.sub("", piece.strip()).strip()
        if text and text != reference:
            alternatives.append(text)
    return tuple(dict.fromkeys(alternatives))
