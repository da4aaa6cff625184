"""A passage that says much more or much less than its source, going by its length."""

from collections.abc import Iterator
from dataclasses import replace

from transjury_scoring.checks.describing import block_finding, end_of, line_in, text_finding
from transjury_scoring.checks.endings import COLONS, has_a_final_mark
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.messages import ending_of, may_be_terse
from transjury_scoring.checks.quotations import BRACKETS
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.truncation import stops_short
from transjury_scoring.checks.untranslated import WORD, bare_letters
from transjury_scoring.documents import HOLE, STRING, Block, Match, prose_of
from transjury_scoring.documents.sentences import ends_sentence, split_sentences
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

_LEEWAY_LONGER = Leeway(2.2, slack=25)
_LETTERS_PER_HOLE = 6  # a formula may be put into words
_LEEWAY_SHORTER = Leeway(2.0, slack=25)
_LEEWAY_WITH_FEWER_SENTENCES = Leeway(1.316, slack=16.4)
_LEEWAY_IF_TERSE = Leeway(1.5, slack=16)
_LEEWAY_OF_A_WORDY_STRING = Leeway(3.0, slack=50)
_LEEWAY_WITH_MORE_SENTENCES = Leeway(1.45, slack=20)
_LEEWAY_FOR_A_WARNING = Leeway(1.1, slack=8, spells_out_acronyms=False)
_LEEWAY_OF_A_NEIGHBOUR = Leeway(1.25, slack=10, spells_out_acronyms=False)
_COMMAS = (",", "，", "、", "،")
_FEW_WORDS = 3


def length_findings(
    match: Match, source: str, translation: str, is_whole: bool, rules: Rules
) -> Iterator[Finding]:
    """Yield a finding if a passage is too long, breaks off, or may lack a sentence.

    `is_whole` says that the passage is the whole text, and not one block of a page.
    """
    lengths = Lengths(source, translation, rules.source, rules.target)
    if _is_too_long(source, lengths):
        finding = _too_long(match, source, translation, rules)
        # In a page, a translator may explain one passage at more length.
        is_explained = not is_whole and len(match.target) == 1
        yield finding.as_warning() if is_explained else finding
    elif _lacks_a_lead_in(match, source, translation):
        lost = match.source[-1]
        line = match.target[-1].last_line
        finding = Finding("missing", line, lost.line, "A paragraph is missing", excerpt(lost.text))
        yield finding.as_warning(is_a_short_lead_in(lost))
    elif rules.format is STRING and ending_of(match.source[0], match.target[0], rules) != "whole":
        return  # the whole string has a finding
    elif rules.format is not STRING and _stops_short(match, source, translation, lengths, rules):
        lines = (match.target[-1].last_line, match.source[-1].last_line)
        yield Finding("truncated", *lines, "A paragraph breaks off", found=end_of(translation))
    elif _is_too_short(source, translation, lengths, is_whole, rules):
        texts = (match.source[0].text, match.target[-1].text)
        problem = "Says much less than its source"
        finding = block_finding("shortened", match.source[0], match.target[0], problem, *texts)
        is_a_message = rules.format is STRING and bool(bare_letters(translation))
        yield finding.as_warning(is_a_message and may_be_terse(source, translation, rules))
    else:
        yield from _sentence_warnings(match, source, translation, lengths)


def has_moved_nearby(matches: list[Match], place: int, rules: Rules) -> bool:
    """Say whether the passage before or after the short one at `place` is longer by as much.

    Then the translator has only moved a sentence across the break or the code between them.
    """
    match = matches[place]
    others = _beyond_code(matches, place)
    if match.target:  # the aligner joins a whole paragraph to its neighbour by itself
        others += matches[max(place - 1, 0) : place + 2]
    for other in others:
        alone = Lengths(prose_of(other.source), prose_of(other.target), rules.source, rules.target)
        source = prose_of(match.source + other.source)
        translation = prose_of(match.target + other.target)
        together = Lengths(source, translation, rules.source, rules.target)
        if alone.is_too_long(_LEEWAY_OF_A_NEIGHBOUR) and together.are_alike(_LEEWAY_OF_A_NEIGHBOUR):
            return True
    return False


def goes_on_elsewhere(matches: list[Match], place: int, rules: Rules) -> bool:
    """Say whether what a short passage lacks may stand in a passage near it."""
    return _goes_on_after_code(matches, place) or has_moved_nearby(matches, place, rules)


def _goes_on_after_code(matches: list[Match], place: int) -> bool:
    """Say whether a passage ends in a comma, and its last sentence may go on after the code."""
    match = matches[place]
    if not match.target[-1].prose.endswith(_COMMAS):
        return False
    expected = split_sentences(prose_of(match.source))
    lacks_a_sentence = len(split_sentences(prose_of(match.target))) < len(expected)
    return not lacks_a_sentence and any(map(is_code, matches[place + 1 : place + 2]))


def _beyond_code(matches: list[Match], place: int) -> list[Match]:
    """Return the matches that one code block parts from the one at `place`."""
    beyond = []
    for step in (-1, 1):
        if 0 <= place + 2 * step < len(matches) and is_code(matches[place + step]):
            beyond.append(matches[place + 2 * step])
    return beyond


def is_code(match: Match | None) -> bool:
    return match is not None and match.is_paired and match.source[0].kind == "code"


def _lacks_a_lead_in(match: Match, source: str, translation: str) -> bool:
    """Say whether a last paragraph such as "Example:" was lost, and only seems to be joined."""
    if len(match.source) <= len(match.target) or not source.endswith(COLONS):
        return False
    has_fewer = sum(map(translation.count, COLONS)) < sum(map(source.count, COLONS))
    return has_fewer and not translation.endswith(COLONS)


def is_a_short_lead_in(block: Block) -> bool:
    """Say whether a paragraph only announces what follows, as "For example:" does."""
    if block.kind != "paragraph" or block.spans or not block.prose.endswith(":"):
        return False
    return len(block.prose.split()) <= _FEW_WORDS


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
    is_running_text = match.source[0].kind == "paragraph" and has_a_final_mark(source)
    return is_running_text and stops_short(source, translation, lengths, rules)


def _too_long(match: Match, source: str, translation: str, rules: Rules) -> Finding:
    """Return a fault for a much longer passage, or a warning if a gloss in brackets makes it so."""
    without_glosses = Lengths(source, BRACKETS.sub("", translation), rules.source, rules.target)
    texts = (match.source[0].text, match.target[-1].text)
    problem = "Says more than its source"
    finding = block_finding("commentary", match.source[0], match.target[-1], problem, *texts)
    # What was added usually stands at the end.
    finding = replace(finding, line=line_in(match.target[-1:], _sentences(translation)[-1]))
    if adds_an_address(match):
        return finding.as_warning()
    if rules.format is STRING:  # a translator may spell out what a short message leaves unsaid
        return finding.as_warning(not without_glosses.is_too_long(_LEEWAY_OF_A_WORDY_STRING))
    return finding.as_warning(not _is_too_long(source, without_glosses))


def adds_an_address(match: Match) -> bool:
    """Say whether a translation adds an e-mail address, as one does to ask for corrections."""
    return match.target[-1].text.count("@") > match.source[-1].text.count("@")


def _is_too_long(source: str, lengths: Lengths) -> bool:
    slack = _LEEWAY_LONGER.slack + _LETTERS_PER_HOLE * source.count(HOLE)
    return lengths.is_too_long(Leeway(_LEEWAY_LONGER.factor, slack))


def _is_too_short(
    source: str, translation: str, lengths: Lengths, is_whole: bool, rules: Rules
) -> bool:
    if not bare_letters(translation):
        return len(WORD.findall(source)) > _FEW_WORDS
    if not lengths.is_too_short(_LEEWAY_WITH_FEWER_SENTENCES):
        return False
    if lengths.is_too_short(_LEEWAY_SHORTER):
        return True
    if rules.format is not STRING:
        # Among the many paragraphs of a page, some are terse and join two sentences.
        if not is_whole and not lengths.is_too_short(_LEEWAY_IF_TERSE):
            return False
        return len(_sentences(translation)) < len(_sentences(source))
    # Messages are often terse, and some languages end a sentence with no mark that we know.
    if not ends_sentence(translation) or not lengths.is_too_short(_LEEWAY_IF_TERSE):
        return False
    return len(_sentences(translation)) < len(split_sentences(source))


def _sentences(prose: str) -> list[str]:
    return split_sentences(prose, by_clause=True)
