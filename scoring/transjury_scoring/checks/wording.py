"""Faults in a translated paragraph that show without understanding it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from transjury_scoring.checks.describing import block_finding, line_in, text_finding
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.numbers import number_findings
from transjury_scoring.checks.quotations import BRACKETS
from transjury_scoring.checks.replies import (
    REFUSAL_PROBLEM,
    REMARK_PROBLEM,
    find_remark,
    is_refusal,
)
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.truncation import may_be_terse, stops_short
from transjury_scoring.checks.untranslated import WORD, UntranslatedText, bare_letters
from transjury_scoring.checks.wrong_language import language_finding
from transjury_scoring.documents import HOLE, STRING, Match, prose_of
from transjury_scoring.documents.sentences import ends_sentence, split_sentences
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

# What a model or a pipeline leaves behind: a lost byte, a special token, an escape, or JSON.
_DEBRIS = re.compile(r"""\ufffd|<\|\w{1,30}\|>|\\n(?![a-z])|^\{\s?"\w{1,30}":""")
# The same few characters, five times in a row.
_LOOP = re.compile(r"([^\W\d_].{1,30}?)\1{4}")
_PIECE_OF_A_LOOP = 4  # characters; even the shortest loop holds such a piece that comes again
_REACH_OF_A_PIECE = 40  # it does so within this many characters
_SHORTEST_REPEATED = 12  # characters; a shorter sentence may be repeated on purpose

_LEEWAY_LONGER = Leeway(2.2, slack=25)
_LETTERS_PER_HOLE = 6  # a formula may be put into words
_LEEWAY_SHORTER = Leeway(2.0, slack=25)
_LEEWAY_WITH_FEWER_SENTENCES = Leeway(1.316, slack=16.4)
_LEEWAY_OF_A_TERSE_STRING = Leeway(1.5, slack=16)
_LEEWAY_OF_A_WORDY_STRING = Leeway(3.0, slack=50)
_LEEWAY_WITH_MORE_SENTENCES = Leeway(1.45, slack=20)
_LEEWAY_FOR_A_WARNING = Leeway(1.1, slack=8, spells_out_acronyms=False)
_FEW_WORDS = 3
_FINAL_MARKS = tuple(".!?:。！？：")
_SHOWN_OF_THE_END = 60


def wording_findings(
    match: Match, untranslated: UntranslatedText, rules: Rules
) -> Iterator[Finding]:
    """Yield the worst fault in the prose of a match, the warnings before it, and wrong numbers."""
    if not match.source[0].prose and match.source[0].has_keyword:
        return  # a title that the translator added
    if not (match.source[0].prose or match.target[0].prose):
        return
    source = prose_of(match.source, HOLE)
    translation = prose_of(match.target, HOLE)
    for finding in _prose_findings(match, source, translation, untranslated, rules):
        yield finding
        if not finding.is_warning:
            break
    else:
        yield from number_findings(match, source, translation, rules)
    # Bold marks that work are gone from the prose.
    if translation.count("**") > source.count("**"):
        shown = translation[max(translation.index("**") - 10, 0) :]
        finding = text_finding("emphasis", match, "Bold marks show as asterisks", "", shown)
        yield finding.as_warning()


def _prose_findings(
    match: Match, source: str, translation: str, untranslated: UntranslatedText, rules: Rules
) -> Iterator[Finding]:
    """Yield what is wrong with a passage, the worst first."""
    if is_refusal(source, translation, rules):
        yield text_finding("refusal", match, REFUSAL_PROBLEM, "", translation)
    wrong_language = language_finding(match, source, translation, untranslated.is_one_block, rules)
    if wrong_language:
        yield wrong_language
    # Each part of a split paragraph has to be a translation.
    for part in match.target:
        if untranslated.is_untranslated(source, prose_of([part], HOLE), part):
            problem = "Left untranslated"
            finding = block_finding("untranslated", match.source[0], part, problem, found=part.text)
            yield finding.as_warning(untranslated.may_be_kept(part))
            return
    if untranslated.is_copied_heading(match):
        problem = "A heading may have been left untranslated"
        yield text_finding("untranslated", match, problem, "", translation).as_warning()
    remark = find_remark(source, translation, rules)
    if remark:
        finding = text_finding("commentary", match, REMARK_PROBLEM, "", remark)
        yield finding.as_warning(_adds_an_address(match))
    lengths = Lengths(source, translation, rules.source, rules.target)
    is_too_long = _is_too_long(source, lengths)
    if is_too_long:
        yield _too_long(match, source, translation, rules)
    yield from _copied_findings(match, untranslated)
    extra = _debris(source, translation) or _repeated_sentence(source, translation)
    if extra:
        yield text_finding("added", match, "Holds text that its source lacks", "", extra)
    if _stops_short(match, source, translation, lengths, rules):
        ending = excerpt(translation[-_SHOWN_OF_THE_END:])
        lines = (match.target[-1].last_line, match.source[-1].last_line)
        if not may_be_terse(source, translation, rules):  # the whole string has a warning then
            yield Finding("truncated", *lines, "A paragraph breaks off", found=ending)
    elif _is_too_short(source, translation, lengths, rules):
        texts = (match.source[0].text, match.target[-1].text)
        problem = "Says much less than its source"
        finding = block_finding("shortened", match.source[0], match.target[0], problem, *texts)
        has_words = bool(bare_letters(translation))
        yield finding.as_warning(has_words and may_be_terse(source, translation, rules))
    elif not is_too_long:
        yield from _sentence_warnings(match, source, translation, lengths)


def _sentence_warnings(
    match: Match, source: str, translation: str, lengths: Lengths
) -> Iterator[Finding]:
    """Yield a warning if both the length and the number of sentences differ in one direction."""
    if lengths.is_too_long(_LEEWAY_WITH_MORE_SENTENCES):
        sentences = split_sentences(translation)
        if len(sentences) > len(_sentences(source)):
            problem = "A sentence may have been added"
            yield text_finding("added", match, problem, "", sentences[-1]).as_warning()
    is_short = lengths.is_too_short(_LEEWAY_FOR_A_WARNING)
    if is_short and _has_fewer_sentences(source, translation):
        problem = "A sentence may be missing"
        yield text_finding("shortened", match, problem, "", translation).as_warning()


def _has_fewer_sentences(source: str, translation: str) -> bool:
    """Say whether a translation has fewer sentences, and has not only joined two with a colon."""
    if len(split_sentences(translation)) >= len(split_sentences(source)):
        return False
    return len(_sentences(translation)) < len(_sentences(source))


def _stops_short(
    match: Match, source: str, translation: str, lengths: Lengths, rules: Rules
) -> bool:
    """Say whether a paragraph of running text lacks its end. Titles and items need no stop."""
    is_running_text = match.source[0].kind == "paragraph" and source.endswith(_FINAL_MARKS)
    return is_running_text and stops_short(source, translation, lengths, rules)


def _too_long(match: Match, source: str, translation: str, rules: Rules) -> Finding:
    """Return a fault for a much longer passage, or a warning if a gloss in brackets makes it so."""
    without_glosses = Lengths(source, BRACKETS.sub("", translation), rules.source, rules.target)
    texts = (match.source[0].text, match.target[-1].text)
    problem = "Says more than its source"
    finding = block_finding("commentary", match.source[0], match.target[-1], problem, *texts)
    # What was added usually stands at the end.
    finding = replace(finding, line=line_in(match.target[-1:], _sentences(translation)[-1]))
    if _adds_an_address(match):
        return finding.as_warning()
    if rules.format is STRING:  # a translator may spell out what a short message leaves unsaid
        return finding.as_warning(not without_glosses.is_too_long(_LEEWAY_OF_A_WORDY_STRING))
    return finding.as_warning(not _is_too_long(source, without_glosses))


def _adds_an_address(match: Match) -> bool:
    """Say whether a translation adds an e-mail address, as one does to ask for corrections."""
    return "@" in match.target[-1].text and "@" not in match.source[-1].text


def _copied_findings(match: Match, untranslated: UntranslatedText) -> Iterator[Finding]:
    """Yield a fault for a run of the source's words, or a warning if it is set apart."""
    anywhere = untranslated.copied_passage(match, in_quotations=True)
    if not anywhere:
        return
    in_the_open = untranslated.copied_passage(match, in_quotations=False)
    if in_the_open:
        yield text_finding("untranslated", match, "Partly left untranslated", "", in_the_open)
    else:
        problem = "A quotation was left untranslated"
        yield text_finding("untranslated", match, problem, "", anywhere).as_warning()


def _is_too_long(source: str, lengths: Lengths) -> bool:
    slack = _LEEWAY_LONGER.slack + _LETTERS_PER_HOLE * source.count(HOLE)
    return lengths.is_too_long(Leeway(_LEEWAY_LONGER.factor, slack))


def _is_too_short(source: str, translation: str, lengths: Lengths, rules: Rules) -> bool:
    if not bare_letters(translation):
        return len(WORD.findall(source)) > _FEW_WORDS
    if not lengths.is_too_short(_LEEWAY_WITH_FEWER_SENTENCES):
        return False
    if lengths.is_too_short(_LEEWAY_SHORTER):
        return True
    if rules.format is not STRING:
        return len(_sentences(translation)) < len(_sentences(source))
    # Messages are often terse, and some languages end a sentence with no mark that we know.
    if not ends_sentence(translation) or not lengths.is_too_short(_LEEWAY_OF_A_TERSE_STRING):
        return False
    return len(_sentences(translation)) < len(split_sentences(source))


def _debris(source: str, translation: str) -> str:
    """Return a stray token or a loop that only the translation has, or else nothing."""
    patterns = (_DEBRIS, _LOOP) if _may_loop(translation) else (_DEBRIS,)
    for pattern in patterns:
        found = pattern.search(translation)
        if found and not pattern.search(source):
            return found[0]
    return ""


def _may_loop(text: str) -> bool:
    """Say whether a piece of a text soon comes again. That is much quicker to see than a loop."""
    for start in range(0, len(text) - _PIECE_OF_A_LOOP, _PIECE_OF_A_LOOP):
        piece = text[start : start + _PIECE_OF_A_LOOP]
        if piece in text[start + 1 : start + _REACH_OF_A_PIECE]:
            return True
    return False


def _repeated_sentence(source: str, translation: str) -> str:
    """Return a sentence that stands twice in a row, unless the source repeats one too."""
    for first, second in pairwise(_sentences(translation)):
        if first == second and len(first) > _SHORTEST_REPEATED:
            source_sentences = _sentences(source)
            return first if len(set(source_sentences)) == len(source_sentences) else ""
    return ""


def _sentences(prose: str) -> list[str]:
    return split_sentences(prose, by_clause=True)
