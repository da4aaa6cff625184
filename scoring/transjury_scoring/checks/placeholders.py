"""Placeholders must all survive. One with a name or a number may move, or stand twice."""

import re
from collections.abc import Iterable, Iterator

from transjury_scoring.checks.describing import contrast
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.span_changes import is_gloss
from transjury_scoring.documents import STRING, Block, Match, Span, prose_of, spans_of
from transjury_scoring.finding import Finding

# The key of a placeholder that holds the number of things: `%d`, `{0}`, `{{count}}` or `%(n)s`.
_COUNT = re.compile(
    r"%n|%1|%\(\w+\)[du]|\W+(?:[01n]|\w*(?:count|cnt|num|total)\w*)\W.*", re.IGNORECASE
)
_PLURAL_CHOICE = re.compile(r"\w+,(?:plural|selectordinal)")
# MediaWiki's choice of a word form. A language adds one where its grammar needs it.
_WORD_FORMS = re.compile(r"\{\{(?:GENDER|GRAMMAR|PLURAL):", re.IGNORECASE)
_WORD_IN_BRACES = re.compile(r"\{[a-z]+\}")
# A message about the braces themselves: "Do not use { or }".
_TWO_BRACES = re.compile(r"\{ (?:or|and) \}")
# Two fields that only `strftime` knows.
_DATE_FORMAT = re.compile(r"%[-_]?[aAbBHIMYy]\b.*%[-_]?[aAbBdHIMmpSYy]\b|%[-_]?[dem]\b.*%[BbY]\b")


def placeholder_findings(match: Match, is_whole: bool, rules: Rules) -> Iterator[Finding]:
    """Yield one finding if the placeholders of a passage and its translation differ.

    `is_whole` says that the passage is the whole text, and not one block of a page.
    """
    expected = _placeholders(match.source)
    found = _placeholders(match.target)
    if "%1" not in expected:  # then `%5` is a percentage, as Turkish writes it
        expected = {key: span for key, span in expected.items() if not key[1:].isdigit()}
        found = {key: span for key, span in found.items() if not key[1:].isdigit()}
    of_any_form = _placeholders(rules.plural_sources)
    lost = [span for key, span in expected.items() if key not in found]
    added = [span for key, span in found.items() if key not in expected and key not in of_any_form]
    # A form for one or two things may spell the number out, or leave it out.
    is_the_count = len(lost) == 1 and (len(of_any_form) == 1 or _COUNT.fullmatch(lost[0].key))
    if of_any_form and is_the_count and not added:
        lost = []
    if lost:
        lost, added = _without_percentages(lost, added, match)
    if lost and "html" not in rules.ignore:
        lost = [span for span in lost if not _is_in_a_lost_tag(span, match)]
    if not lost and not added:
        return
    source = match.source[0].text
    if _DATE_FORMAT.search(source):
        return  # each language has its own way to write a date
    source_line = match.source[0].line_of(lost[0].text if lost else "")
    line = match.target[0].line_of(added[0].text if added else "")
    excerpts = contrast(_listed(lost), _listed(added))
    finding = Finding("placeholder", line, source_line, _problem(lost, added), *excerpts)
    # A form for no things may say "Nothing was changed".
    is_a_form_for_none = bool(of_any_form) and not found and _has_count(lost)
    # No program fills in a passage whose source has no placeholder, unless it is a string.
    is_only_text = not expected and rules.format is not STRING
    may_be_right = is_a_form_for_none or is_only_text or _may_differ(lost, added, match, is_whole)
    yield finding.as_warning(may_be_right)


def _may_differ(lost: list[Span], added: list[Span], match: Match, is_whole: bool) -> bool:
    """Say whether the placeholders that differ may be plain text, or a need of the grammar."""
    changed = lost + added
    if not is_whole and added and all(_WORD_IN_BRACES.fullmatch(span.text) for span in lost):
        return True  # in a page, "{reason}" tells the reader what to fill in
    other_text = match.target[0].text if lost else match.source[0].text
    if not (lost and added) and all(_starts_a_word(span, other_text) for span in changed):
        return True  # "%gs" may be "%g" and a unit
    if len(added) <= len(lost) and all(_TWO_BRACES.fullmatch(span.text) for span in lost):
        return True  # the word between the braces was translated
    if all(_WORD_FORMS.match(span.text) for span in changed):
        return True
    return _differs_in_plural_choice(match, changed)


def _without_percentages(
    lost: list[Span], added: list[Span], match: Match
) -> tuple[list[Span], list[Span]]:
    """Leave out each `{n}%` that became `%{n}`. Turkish, for one, puts the sign first."""
    source = match.source[0].text
    translation = match.target[0].text
    turned = set()
    for span in lost:
        if f"{span.text}%" in source and f"%{span.text}" in translation:
            turned.update([span.text, f"%{span.text}"])
    still_lost = [span for span in lost if span.text not in turned]
    return still_lost, [span for span in added if span.text not in turned]


def _is_in_a_lost_tag(placeholder: Span, match: Match) -> bool:
    """Say whether a placeholder was lost with its tag, which has a finding of its own."""
    kept = {span.key for span in spans_of(match.target)}
    for span in spans_of(match.source):
        if span.kind == "tag" and span.key not in kept and placeholder.text in span.text:
            return not is_gloss(span)
    return False


def _differs_in_plural_choice(match: Match, changed: list[Span]) -> bool:
    """Say whether one text has an ICU plural where the other has one wording for every count.

    Some languages need such a choice, and others do not.
    """
    if not all(_PLURAL_CHOICE.match(span.key) for span in changed):
        return False
    if any(brace in prose_of(match.target) for brace in "{}"):
        return False  # what is left of a broken choice
    expected = _placeholders(match.source)
    found = _placeholders(match.target)
    if not any(map(_PLURAL_CHOICE.match, found)):
        return True
    # A new choice can only go by a number that the program gives.
    counts = {"{" + span.key.partition(",")[0] + "}" for span in changed}
    return not any(map(_PLURAL_CHOICE.match, expected)) and counts <= expected.keys()


def _starts_a_word(span: Span, text: str) -> bool:
    """Say whether a text has this placeholder with a letter after it, which hides some kinds."""
    is_hidden = span.text[-1] not in "sd})"
    return is_hidden and bool(re.search(re.escape(span.text) + "[A-Za-z]", text))


def _has_count(spans: list[Span]) -> bool:
    return any(_COUNT.fullmatch(span.key) for span in spans)


def _problem(lost: list[Span], added: list[Span]) -> str:
    if not added:
        return "A placeholder is missing"
    if not lost:
        return "A placeholder was added"
    if sorted(span.text for span in lost) == sorted(span.text for span in added):
        return "Placeholders that are filled in order have changed places"
    return "A placeholder differs"


def _placeholders(blocks: Iterable[Block]) -> dict[str, Span]:
    return {span.key: span for span in spans_of(blocks) if span.kind == "placeholder"}


def _listed(spans: list[Span]) -> str:
    return " ".join(span.text for span in spans)
