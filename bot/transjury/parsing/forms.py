"""Reading the body that GitHub makes from an entry form."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from transjury.parsing.commands import narrow
from transjury.parsing.words import choose
from transjury.records.entries import (
    DIFFICULTIES,
    Context,
    Entry,
    EntryType,
)
from transjury.records.entry_types import FORMS, TYPE_RULES, FormField
from transjury.records.errors import UserError

MAX_ALTERNATIVES = 20
_MAX_OTHER_LENGTH = 2_000
_HEADING = re.compile(r"^### (.*\S)[^\S\n]*$", re.MULTILINE)


def form_type(body: str) -> EntryType | None:
    """The form that a body came from. Labels can be missing, so its headings decide."""
    by_heading = {fields[0].label.casefold(): entry_type for entry_type, fields in FORMS.items()}
    headings = (match[1].casefold() for match in _HEADING.finditer(_lines(body)))
    return next((by_heading[heading] for heading in headings if heading in by_heading), None)


def type_in_title(title: str) -> EntryType | None:
    """Return the type of the form whose own title, such as "New term", starts this title."""
    for entry_type in FORMS:
        if re.match(rf"\s*new\s+{entry_type}(?![a-z])", narrow(title), re.IGNORECASE):
            return entry_type
    return None


def read_fields(body: str, entry_type: EntryType) -> dict[str, str]:
    """Each field's text by its id. Only the form's own labels divide the body."""
    text = _lines(body)
    fields = {field.label.casefold(): field for field in FORMS[entry_type]}
    headings = [match for match in _HEADING.finditer(text) if match[1].casefold() in fields]
    if repeats := [
        fields[label].label
        for label, count in Counter(match[1].casefold() for match in headings).items()
        if count > 1
    ]:
        raise UserError(
            *(
                f"The line '### {label}' occurs more than once, so it is ambiguous where that "
                "field begins. Change the one inside your text."
                for label in repeats
            )
        )
    values = dict.fromkeys((field.id for field in fields.values()), "")
    ends = [match.start() for match in headings[1:]] + [len(text)]
    for match, end in zip(headings, ends, strict=False):
        field = fields[match[1].casefold()]
        values[field.id] = _value(field, text[match.end() : end])
    return values


def parse_entry(
    entry_id: str, entry_type: EntryType, values: dict[str, str], domains: Sequence[str]
) -> Entry:
    """The entry that the fields describe, or an error listing everything to fix."""
    problems = [
        problem
        for field in TYPE_RULES[entry_type].fields
        if (problem := _problem(field, values[field.id], entry_type))
    ]
    chosen: dict[str, Any] = {}
    for name, valid in (("domain", domains), ("difficulty", DIFFICULTIES)):
        try:
            chosen[name] = values[name] and choose(values[name], valid, name)
        except UserError as error:
            problems += error.problems
    alternatives = _alternatives(values.get("alternatives", ""), values["reference"])
    if len(alternatives) > MAX_ALTERNATIVES:
        problems.append(f"Give at most {MAX_ALTERNATIVES} alternatives.")
    if problems:
        raise UserError(*problems)
    return Entry(
        id=entry_id,
        type=entry_type,
        source=values["source"],
        reference=values["reference"],
        alternatives=alternatives,
        contexts=(Context(text=values["context"]),) if values.get("context") else (),
        origin=values["origin"],
        **chosen,
    )


def _lines(body: str) -> str:
    return re.sub(r"\r\n?", "\n", body).lstrip("\ufeff")


def _value(field: FormField, raw: str) -> str:
    bare = raw.strip()
    if bare in ("", "_No response_") or (field.kind == "dropdown" and bare == "None"):
        return ""
    # An indented first line is meaningful in Markdown, if the others are too.
    indented = raw.lstrip("\n").rstrip()
    return indented if field.kind == "textarea" and "\n" in bare else bare


def _problem(field: FormField, value: str, entry_type: EntryType) -> str | None:
    most = (
        TYPE_RULES[entry_type].max_length
        if field.id in ("source", "reference")
        else _MAX_OTHER_LENGTH
    )
    if field.required and not value:
        return f"'{field.label}' is empty."
    if len(value) > most:
        return f"'{field.label}' has {len(value):,} characters; the limit is {most:,}."
    if field.kind == "input" and "\n" in value:
        return f"'{field.label}' must be one line."
    return None


def _alternatives(typed: str, reference: str) -> tuple[str, ...]:
    # A separator that the reference itself contains is part of the term.
    separators = "".join(mark for mark in ",;，；、،؛" if mark not in reference)
    pieces = re.split(f"[\n{separators}]", typed)
    cleaned = (re.sub(r"^(?:[-*+]|\d+[.)]) ", "", piece.strip()).strip() for piece in pieces)
    return tuple(dict.fromkeys(piece for piece in cleaned if piece and piece != reference))
