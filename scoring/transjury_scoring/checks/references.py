"""The one rule for whether a reference can be a translation of its source."""

import re

from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.documents import Block, math_key, parse, prose_of
from transjury_scoring.languages import Language, language
from transjury_scoring.text import excerpt, name_some

# Short texts vary more in length. Every other type of entry is treated as a paragraph.
_LEEWAY = {"term": Leeway(4.0), "sentence": Leeway(2.0)}
_PARAGRAPH_LEEWAY = Leeway(1.8)
# The line under a table's header. A table that was pasted onto one line no longer parses.
_TABLE_RULE = re.compile(r"-:? ?\| ?:?-")
_MOST_NAMED = 3


def misalignments(
    source: str, reference: str, entry_type: str, source_lang: str, target_lang: str
) -> list[str]:
    """Return a sentence for each reason why the reference cannot belong to the source."""
    source_blocks = parse(source)
    reference_blocks = parse(reference)
    problems = [
        _math_problem(source_blocks, reference_blocks),
        _role_problem(source_blocks, reference_blocks),
        _table_problem(source, reference),
        _length_problem(
            prose_of(source_blocks),
            prose_of(reference_blocks),
            language(source_lang),
            language(target_lang),
            _LEEWAY.get(entry_type, _PARAGRAPH_LEEWAY),
        ),
    ]
    return [problem for problem in problems if problem]


def _math_problem(source: list[Block], reference: list[Block]) -> str | None:
    """Name the lost formulas. A symbol may be put into words, and a formula may be split."""
    expected = _markup(source, "math")
    found = _markup(reference, "math")
    lost = _only_in(expected, found)
    if not lost:
        return None
    all_expected = "\n".join(expected)
    has_other_math = any(key not in all_expected for key in found)
    lost_most = 2 * len(lost) > len(expected)
    lost_displayed = any(block.kind == "math" and block.text in lost for block in source)
    if has_other_math or lost_most or lost_displayed:
        return f"The reference lacks the source's math: {_listed(lost)}."
    return None


def _role_problem(source: list[Block], reference: list[Block]) -> str | None:
    expected = _markup(source, "role")
    found = _markup(reference, "role")
    lost = _only_in(expected, found)
    if lost:
        return f"The reference lacks the source's roles: {_listed(lost)}."
    added = _only_in(found, expected)
    if added:
        return f"The reference has roles that the source lacks: {_listed(added)}."
    return None


def _table_problem(source: str, reference: str) -> str | None:
    in_source = bool(_TABLE_RULE.search(source))
    in_reference = bool(_TABLE_RULE.search(reference))
    if in_source == in_reference:
        return None
    return "Only the source has a table." if in_source else "Only the reference has a table."


def _length_problem(
    source: str, reference: str, source_lang: Language, target_lang: Language, leeway: Leeway
) -> str | None:
    lengths = Lengths(source, reference, source_lang, target_lang)
    if lengths.are_alike(leeway):
        return None
    word = "long" if lengths.is_too_long(leeway) else "short"
    return (
        f"The reference is too {word} to translate the source: {len(reference):,} characters of "
        f"{target_lang.name} prose for {len(source):,} of {source_lang.name}."
    )


def _markup(blocks: list[Block], kind: str) -> dict[str, str]:
    """Return the spans and blocks of one kind as they were written, by what must be kept."""
    found = {}
    for block in blocks:
        for span in block.spans:
            if span.kind == kind:
                found[span.key] = span.text
    for block in blocks:
        if block.kind == kind:
            found[math_key(block.text)] = block.text
    return found


def _only_in(markup: dict[str, str], other: dict[str, str]) -> list[str]:
    return [text for key, text in markup.items() if key not in other]


def _listed(texts: list[str]) -> str:
    return name_some([excerpt(text) for text in texts], _MOST_NAMED)
