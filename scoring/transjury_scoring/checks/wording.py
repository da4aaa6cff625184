"""What can be told about prose without understanding it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from transjury_scoring.checks.figures import changed_number
from transjury_scoring.checks.rules import Rules, differs
from transjury_scoring.documents import HOLE, Block, Match, prose_of
from transjury_scoring.documents.sentences import split_sentences
from transjury_scoring.finding import Finding
from transjury_scoring.languages import acronym_allowance

_WORD = re.compile(r"(?<![\w./\\-])[^\W\d_]++(?![\w/\\]|\.\w)")
_QUOTED = re.compile(r'"[^"]{0,400}"|“[^“”]{0,400}”|«[^«»]{0,400}»|《[^《》]{0,400}》')
_SET_OFF = re.compile(r"\[[^\[\]]{0,400}\]|\*[^*]{1,400}\*|`[^`]{1,400}`|\$[^$]{1,400}\$")
_ENDS_SENTENCE = re.compile(r"[.!?。！？．؟।][\"'”’)）»」\s]*$")
_ENDS_IN_A_MARK = re.compile(rf"[^\w\s{HOLE},，、،(（]\s*$")
_TRAILS_OFF = re.compile(r"(?:…|\.\.\.)\s*$")
# What a model's or a pipeline's own workings leave behind: a lost byte, a token, an escape, JSON.
_DEBRIS = re.compile(r"""\ufffd|<\|\w{1,30}\|>|\\n(?![a-z])|^\{\s?"\w{1,30}":""")
_LOOP = re.compile(r"([^\W\d_].{1,30}?)\1{4}")
_IMPORTED = re.compile(r"^(?:import|from|using) (\w+)", re.MULTILINE)
_NOT_LETTERS = re.compile(r"[\W_]+")
_STARS = re.compile(r"\*\*")
# Sizes are in English letters. Outside these bounds something was left out or put in.
_SHORTEST, _LONGEST, _SLACK = 0.5, 2.2, 25
_SHORTEST_UNFINISHED = 0.8
_SHORTEST_WITH_FEWER_SENTENCES = 0.76
_FEW_WORDS = 3
_COPIED_WORDS = 7
_REPEATED_CHARACTERS = 12
_SHARED_LETTERS = 6  # a short term may be written alike in Chinese and Japanese


class Wording:
    """`accepted` are translations known to be right, which may equal the source."""

    def __init__(self, target: list[Block], rules: Rules, accepted: Iterable[str] = ()) -> None:
        self._target, self._rules, self._accepted = target, rules, tuple(accepted)

    def findings(self, match: Match) -> Iterator[Finding]:
        ours, theirs = match.source[0], match.target[0]
        source, text = prose_of(match.source, HOLE), prose_of(match.target, HOLE)
        written = ours.text, match.target[-1].text
        # Each part of a split paragraph has to be a translation.
        parts = (b for b in match.target if self.is_untranslated(source, prose_of([b], HOLE), b))
        if self.is_refusal(source, text):
            yield differs("refusal", ours, theirs, "This is a reply, not a translation", found=text)
        elif part := next(parts, None):
            yield differs("untranslated", ours, part, "Left untranslated", found=part.text)
        elif self.is_commentary(source, text) or self._is_too_long(source, text):
            yield differs("commentary", ours, theirs, "Says more than its source", *written)
        elif copied := self._copied_passage(match):
            yield differs("untranslated", ours, theirs, "Partly left untranslated", found=copied)
        elif extra := _debris(source, text) or _repeated(source, text):
            yield differs("added", ours, theirs, "Holds text that its source lacks", found=extra)
        elif self._is_too_short(source, text):
            yield differs("shortened", ours, theirs, "Says much less than its source", *written)
        elif numbers := changed_number(source, text):
            yield differs("number", ours, theirs, "A number differs", *numbers)
        if len(_STARS.findall(text)) > len(_STARS.findall(source)):
            shown = text[max(text.index("**") - 10, 0) :]
            yield differs("emphasis", ours, theirs, "Bold marks show as asterisks", found=shown)

    def is_refusal(self, source: str, text: str) -> bool:
        rules = self._rules
        cued = rules.target.refusal.search(text) or rules.source.refusal.search(text)
        return bool(cued) and not (rules.source.personal.search(source) or text == source)

    def is_commentary(self, source: str, text: str) -> bool:
        rules = self._rules
        cued = rules.target.commentary.search(text) or rules.source.commentary.search(text)
        return bool(cued and rules.source.has_cues) and not (
            rules.source.commentary.search(source) or text == source
        )

    def stops_short(self, match: Match, more_is_missing: bool) -> bool:
        """Whether the text breaks off in the middle of what its source says."""
        source, text = prose_of(match.source, HOLE), prose_of(match.target, HOLE)
        trails_off = _TRAILS_OFF.search(text[-20:]) and not _TRAILS_OFF.search(source[-20:])
        if (_ENDS_IN_A_MARK.search(text[-20:]) and not trails_off) or text == source:
            return False
        expected = self._expected(source, text)
        if _ENDS_SENTENCE.search(source[-20:]):
            return more_is_missing or self._size(text) + 4 < _SHORTEST_UNFINISHED * expected
        return self._size(text) + _SLACK / 2 < 0.65 * expected

    def is_untranslated(self, source: str, text: str, block: Block) -> bool:
        """Names and acronyms may be kept; ordinary words may not."""
        ours, theirs = self._rules.source, self._rules.target
        is_copy = _letters(text) == _letters(source)
        has_script = bool(theirs.script.search(text))
        if theirs.is_foreign(text, besides=ours) and not ours.is_foreign(source, besides=theirs):
            return True
        if has_script and not is_copy:
            return not theirs.stands_out_from(ours) and self._reads_as_source(text)
        if any(_letters(text) == _letters(known) for known in self._accepted):
            return False
        if not (ours.spaced and ours.letters):
            return len(ours.script.findall(text)) > (_SHARED_LETTERS if has_script else 0)
        words = _WORD.findall(_QUOTED.sub("", text)) or _WORD.findall(text)
        is_alone = len(self._target) == 1
        if is_alone and self._accepted:
            return any(not word.isupper() for word in words)
        ordinary = [word for word in words if len(word) > 2 and word == word.lower()]
        if not is_alone and _may_be_a_name(block) and ours.common_words.issuperset(ordinary):
            return False
        ordinary += ours.common_words.intersection(word.lower() for word in words if len(word) > 2)
        if has_script:  # one word may well be the same in both languages
            return len(words) > 1 and any(ours.script.match(word) for word in ordinary)
        if block.kind == "heading" or is_alone or len(words) == 1:
            ordinary += [word for word in words if len(word) > 2 and word.istitle()]
        return any(
            word in ours.common_words or word not in self._kept for word in map(str.lower, ordinary)
        )

    def _reads_as_source(self, text: str) -> bool:
        ours, theirs = self._rules.source.common_words, self._rules.target.common_words
        words = set(_WORD.findall(_QUOTED.sub("", text)))
        return len(words & (ours - theirs)) > 2 and bool(theirs) and not words & theirs

    @cached_property
    def _kept(self) -> set[str]:
        """Words left as they are inside translated sentences, and the names of imported code."""
        script = self._rules.target.script
        translated = (block.prose for block in self._target if script.search(block.prose))
        words = [word for text in translated for word in _WORD.findall(script.sub(" ", text))]
        for block in self._target:
            words += _IMPORTED.findall(block.text) if block.kind == "code" else []
        return set(map(str.lower, words))

    def _copied_passage(self, match: Match) -> str:
        """A run of the source's own words, outside quotations, titles and links."""
        common = self._rules.source.common_words - self._rules.target.common_words
        ours, theirs = (" ".join(b.text for b in side) for side in (match.source, match.target))
        if common.isdisjoint(theirs.split()):
            return ""
        ours, theirs = (_SET_OFF.sub(" | ", _QUOTED.sub(" | ", text)) for text in (ours, theirs))
        runs = set(_runs(ours))
        for run in _runs(theirs):
            if run in runs and common.intersection(run) and sum(map(str.islower, run)) > 5:
                return " ".join(run) + " …"
        return ""

    def _size(self, text: str) -> float:
        return self._rules.target.size(text)

    def _expected(self, source: str, text: str) -> float:
        return self._rules.source.size(source) - acronym_allowance(text)

    def _is_too_short(self, source: str, text: str) -> bool:
        if not _letters(text):
            return len(_WORD.findall(source)) > _FEW_WORDS
        size, expected = self._size(text) + _SLACK / 2, self._expected(source, text)
        if size >= _SHORTEST_WITH_FEWER_SENTENCES * expected:
            return False
        return size < _SHORTEST * expected or len(sentences(text)) < len(sentences(source))

    def _is_too_long(self, source: str, text: str) -> bool:
        most = _LONGEST * self._rules.source.size(source) + _SLACK + 6 * source.count(HOLE)
        size = self._size(text)
        return size > most and size > most + acronym_allowance(source)


def _may_be_a_name(block: Block) -> bool:
    """Where authors, books and packages are listed, or a theorem is named after someone."""
    if block.name.startswith("prf:"):
        return " " not in block.prose
    return block.kind == "item" or (
        block.kind == "paragraph" and any(span.kind == "link" for span in block.spans)
    )


def sentences(prose: str) -> list[str]:
    return split_sentences(prose, at_colons=True)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def _debris(source: str, text: str) -> str:
    for pattern in (_DEBRIS, _LOOP):
        if (found := pattern.search(text)) and not pattern.search(source):
            return found[0]
    return ""


def _repeated(source: str, text: str) -> str:
    """A sentence that stands twice running, where the source repeats none."""
    twice = [a for a, b in pairwise(sentences(text)) if a == b and len(a) >= _REPEATED_CHARACTERS]
    if twice and len(set(ours := sentences(source))) == len(ours):
        return twice[0]
    return ""


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"[A-Za-z\u00c0-\u052f]+|[^\W\d_]+|\|", text)
    return zip(*(words[start:] for start in range(_COPIED_WORDS)), strict=False)
