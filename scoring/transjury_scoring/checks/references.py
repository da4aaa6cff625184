"""The one rule for whether a reference can be a translation of its source."""

import re

from transjury_scoring import documents
from transjury_scoring.languages import Language, acronym_allowance, language
from transjury_scoring.text import excerpt

# How many times longer or shorter than expected a reference may be, and letters of slack.
_LEEWAY = {"term": (4.0, 12), "sentence": (2.0, 12), "paragraph": (1.8, 12)}
_TABLE_RULE = re.compile(r"-:? ?\| ?:?-")
_MOST_NAMED = 3


def misalignments(
    source: str, reference: str, entry_type: str, source_lang: str, target_lang: str
) -> list[str]:
    """Plain sentences, none when the pair is aligned."""
    ours, theirs = documents.parse(source), documents.parse(reference)
    problems = _math(ours, theirs) + _roles(ours, theirs) + _tables(source, reference)
    languages = language(source_lang), language(target_lang)
    return problems + _length(
        documents.prose_of(ours), documents.prose_of(theirs), entry_type, *languages
    )


def _math(ours: list[documents.Block], theirs: list[documents.Block]) -> list[str]:
    """A translator may put a symbol into words or split a formula, but not write another one."""
    wanted, present = _markup(ours, "math"), _markup(theirs, "math")
    lost = [text for key, text in wanted.items() if key not in present]
    known = "\n".join(wanted)
    is_altered = any(key not in known for key in present)
    displayed = {block.text for block in ours if block.kind == "math"}
    if lost and (is_altered or 2 * len(lost) > len(wanted) or displayed.intersection(lost)):
        return [f"The reference lacks the source's math: {_listed(lost)}."]
    return []


def _roles(ours: list[documents.Block], theirs: list[documents.Block]) -> list[str]:
    wanted, present = _markup(ours, "role"), _markup(theirs, "role")
    if lost := [text for key, text in wanted.items() if key not in present]:
        return [f"The reference lacks the source's roles: {_listed(lost)}."]
    if added := [text for key, text in present.items() if key not in wanted]:
        return [f"The reference has roles that the source lacks: {_listed(added)}."]
    return []


def _tables(source: str, reference: str) -> list[str]:
    """By their rules, since a table pasted onto one line no longer parses."""
    ours, theirs = (bool(_TABLE_RULE.search(text)) for text in (source, reference))
    holder = "source" if ours else "reference"
    return [] if ours == theirs else [f"Only the {holder} has a table."]


def _markup(blocks: list[documents.Block], kind: str) -> dict[str, str]:
    found = {span.key: span.text for block in blocks for span in block.spans if span.kind == kind}
    return found | {documents.math_key(b.text): b.text for b in blocks if b.kind == kind}


def _listed(texts: list[str]) -> str:
    named = ", ".join(excerpt(text) for text in texts[:_MOST_NAMED])
    return named + (f" and {len(texts) - _MOST_NAMED} more" if len(texts) > _MOST_NAMED else "")


def _length(
    source: str, reference: str, entry_type: str, source_lang: Language, target_lang: Language
) -> list[str]:
    factor, slack = _LEEWAY[entry_type]
    ours, theirs = source_lang.size(source), target_lang.size(reference)
    # An acronym on one side may be spelled out on the other.
    if theirs > factor * (ours + acronym_allowance(source)) + slack:
        word = "long"
    elif ours > factor * (theirs + acronym_allowance(reference)) + slack:
        word = "short"
    else:
        return []
    return [
        f"The reference is too {word} to translate the source: {len(reference):,} characters of "
        f"{target_lang.name} prose for {len(source):,} of {source_lang.name}."
    ]
