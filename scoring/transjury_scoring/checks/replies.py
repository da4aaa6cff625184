"""A model that talks to its user: it refuses, or it comments on its translation.

A phrase alone is never a fault, since "Sorry, I cannot come" has to be translated too. There must
also be a sign that the text does not translate its source. The phrases are in `replies.toml`.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from transjury_scoring.checks.endings import COLONS
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, STRING
from transjury_scoring.documents.sentences import split_sentences
from transjury_scoring.languages import Language

REFUSAL_PROBLEM = "This is a reply, not a translation"
REMARK_PROBLEM = "A remark is not part of the translation"
_OPENING_PARTS = ("apology", "inability", "asking")
_REFUSAL_LENGTH = 400  # a refusal shows within this many characters
_LEEWAY_WITH_ONE_PART = Leeway(2.0, slack=6)
_LEEWAY_WITH_REASONS = Leeway(2.5, slack=25)
_LEEWAY_WITH_A_REMARK = Leeway(1.25, slack=6, spells_out_acronyms=False)


def is_refusal(source: str, translation: str, rules: Rules) -> bool:
    """Say whether a text declines to translate, in either language."""
    start = translation[:_REFUSAL_LENGTH]
    parts = list(_opening_parts(start, rules.source, rules.target))
    if not parts or translation == source:
        return False
    if _has("task", start, rules.source, rules.target):
        parts.append("task")
    unexplained = [part for part in parts if not _gives_reason(source, part, rules.source)]
    if len(unexplained) > 1:
        return True
    lengths = Lengths(source, translation, rules.source, rules.target)
    if unexplained and unexplained != ["task"]:
        has_lost_all_markup = HOLE in source and HOLE not in translation
        return has_lost_all_markup or not lengths.are_alike(_LEEWAY_WITH_ONE_PART)
    return len(parts) > 1 and not lengths.are_alike(_LEEWAY_WITH_REASONS)


def reads_as_a_refusal(text: str, rules: Rules) -> bool:
    """Say whether a text with no known source both apologises and says "I cannot"."""
    parts = _opening_parts(text[:_REFUSAL_LENGTH], rules.source, rules.target)
    return "apology" in parts and "inability" in parts


def has_remark(text: str, rules: Rules) -> bool:
    """Say whether a text has a phrase with which models talk about their translations."""
    return _has("remark", text, rules.source, rules.target)


def has_new_remark(source: str, translation: str, rules: Rules) -> bool:
    """Say whether a text has such a phrase, although its source is not about translating."""
    if "remark" not in _phrases(rules.source) or not has_remark(translation, rules):
        return False
    return not has_remark(source, rules) and not _gives_reason(source, "remark", rules.source)


def find_remark(source: str, translation: str, rules: Rules) -> str:
    """Return the clause in which a text talks about its translation, or else nothing."""
    if not has_new_remark(source, translation, rules):
        return ""
    clauses = []
    for line in translation.split("\n"):
        clauses += split_sentences(line, by_clause=True)
    remarks = [clause for clause in clauses if has_remark(clause, rules)]
    remark = remarks[0] if remarks else translation
    source_clauses = split_sentences(source, by_clause=True) or [""]
    is_label = remark == clauses[0] and remark.endswith(COLONS) and len(clauses) > 1
    is_label = is_label and not source_clauses[0].endswith(COLONS)
    if is_label or translation.count("\n") > source.count("\n"):
        return remark
    if len(clauses) == 1 and rules.format is STRING:
        return ""  # the word for "translate" may also mean "convert"
    lengths = Lengths(source, translation, rules.source, rules.target)
    if lengths.is_too_long(_LEEWAY_WITH_A_REMARK):
        return remark
    # A remark comes before or after the translation, as a sentence of its own.
    has_more_clauses = len(clauses) > len(source_clauses)
    is_at_an_end = remark in (clauses[0], clauses[-1]) or remark.endswith(COLONS)
    return remark if has_more_clauses and is_at_an_end else ""


@lru_cache(maxsize=1)  # A text of one block is looked at as a whole, and then as a block.
def _opening_parts(text: str, source_lang: Language, target_lang: Language) -> tuple[str, ...]:
    return tuple(part for part in _OPENING_PARTS if _has(part, text, source_lang, target_lang))


def _has(part: str, text: str, source_lang: Language, target_lang: Language) -> bool:
    for language in (target_lang, source_lang):
        pattern = _pattern(language, part)
        # Most texts have no word of the source's language, and this is quicker to see.
        if pattern and language.may_have_written(text) and pattern.search(text):
            return True
    return False


def _gives_reason(source: str, part: str, language: Language) -> bool:
    """Say whether a source could be rightly translated with this part of a refusal."""
    pattern = _pattern(language, part)
    if pattern is None or pattern.search(source):
        return True  # without phrases for the source's language, nothing can be ruled out
    reason = _phrases(language).get("reasons", {}).get(part)
    return bool(reason and re.search(reason, source, re.IGNORECASE))


@cache
def _pattern(language: Language, part: str) -> re.Pattern[str] | None:
    phrases = _phrases(language).get(part)
    return re.compile(phrases, re.IGNORECASE) if phrases else None


def _phrases(language: Language) -> dict[str, Any]:
    return _table().get(language.base_code, {})


@cache
def _table() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
