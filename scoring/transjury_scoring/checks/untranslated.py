"""Prose that was left in the source language."""

import re
from collections.abc import Iterable
from functools import cached_property

from transjury_scoring.checks.editions import is_badges
from transjury_scoring.checks.quotations import BRACKETS, QUOTATION, SET_APART
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.wrong_language import other_language
from transjury_scoring.documents import STRING, Block, Match
from transjury_scoring.documents.sentences import ends_sentence

# A word of letters only, which is not part of a path, a file name or an identifier.
WORD = re.compile(r"(?<![\w./\\@-])[^\W\d_]++(?![\w/\\]|\.\w)")
_CODE_OR_MATH = re.compile(r"`[^`]{1,400}`|\$[^$]{1,400}\$|\{[{%*][^{}]{1,1000}\}|\]\([^()]*\)")
_SIGN_OF_A_COMMAND = re.compile(
    r"\[[<,-]|> [<\[(]| --[a-z]|^>>> |\w\((?!e?s\))\w*[,)]| = |\w\|\w|&lt;|^\w+://", re.MULTILINE
)
# A word whose first letters are marked, to show what an abbreviation stands for: **C**reate.
_MARKED_INITIAL = re.compile(r"(?<!\w)(`|\*\*)[A-Za-z]{1,2}\1[a-z]{2}")
_HYPHENATED_NAME = re.compile(r"\b[a-z]++(?>(?:-[a-z]++)+)(?=,|$)")
# An acronym, or a word with a capital inside it.
_NAMES_IN_A_TITLE = re.compile(r"[A-Za-z][A-Z]")
_TAG = re.compile(r"<[^<>]{1,400}>")
_WORD_OR_BAR = re.compile(r"[A-Za-z\u00c0-\u052f]+|[^\W\d_]+|\|")
_IMPORTED_NAME = re.compile(r"^(?:import|from|using) (\w+)", re.MULTILINE)
_PUNCTUATION = re.compile(r"[\W_]+")
_SHORTEST_WORD = 3
_WORDS_IN_A_NAME = frozenset({"a", "and", "for", "in", "of", "on", "the"})
_FEW_WORDS = 3
_WORDS_OF_A_TERM = 4
_BORROWED_COMMON_WORDS = 2  # as in "state of the art"
_COPIED_WORDS = 7  # in a row
_LOWER_CASE_WORDS = 6  # of those, since a title in capitals may be kept
_SHARED_LETTERS = 6  # a short term may be written alike in Chinese and Japanese


class UntranslatedText:
    """Finds untranslated prose in one translation.

    `accepted` are translations that are known to be right. One of them may equal the source.
    """

    def __init__(self, target: list[Block], rules: Rules, accepted: Iterable[str] = ()) -> None:
        self._blocks = target
        self._source_lang = rules.source
        self._target_lang = rules.target
        self._accepted = tuple(accepted)
        self._has_its_own_script = rules.target.stands_out_from(rules.source)
        # British English, for example, keeps most of an American text.
        self._is_one_language = rules.source.base_code == rules.target.base_code
        self._is_a_string = rules.format is STRING

    @property
    def is_one_block(self) -> bool:
        return len(self._blocks) == 1

    def is_untranslated(self, source: str, translation: str, block: Block) -> bool:
        """Say whether the prose of a block is not translated. Names and acronyms may be kept."""
        if self._is_one_language:
            return False
        has_target_script = bool(self._target_lang.script.search(translation))
        if self._has_its_own_script and self._is_not_in_source(translation, source):
            return False
        letters = bare_letters(translation)
        if has_target_script and letters != bare_letters(source):
            return self._reads_as_source_language(translation)
        # From here on, the text is a copy of the source or has no letter of the target's script.
        if any(letters == bare_letters(known) for known in self._accepted):
            return False
        if not (self._source_lang.spaced and self._source_lang.letters):
            most_kept = _SHARED_LETTERS if has_target_script else 0
            return len(self._source_lang.script.findall(translation)) > most_kept
        return self._has_ordinary_words(translation, block, has_target_script)

    def is_copied_heading(self, match: Match) -> bool:
        """Say whether a heading equals its source, with a word that no paragraph uses.

        Where two languages share a script, this is all that tells "Overview" from "Installation".
        """
        heading = match.target[0]
        if heading.kind != "heading" or heading.prose != match.source[0].prose:
            return False
        if self._is_one_language:
            return False
        words = [word for word in WORD.findall(heading.prose) if word[1:].islower()]
        return any(word.lower() not in self._words_of_the_text for word in words)

    def may_be_kept(self, block: Block) -> bool:
        """Say whether an untranslated block could be a name, a borrowed term or a quotation."""
        if self.is_one_block and not self._is_a_string:
            return False  # then nothing at all was translated
        if "indent" in block.within:
            return True  # Markdown shows it as code, so it may be a program's output
        # An aside in brackets has to be translated like any other sentence.
        in_the_open = SET_APART.sub(" ", _CODE_OR_MATH.sub("] ", block.text).removeprefix("("))
        if "quote" in block.within or not WORD.search(in_the_open):
            return True
        if _MARKED_INITIAL.search(block.text) or _is_citation(block) or is_badges(block):
            return True
        if block.kind == "heading" and _NAMES_IN_A_TITLE.search(block.prose):
            return not any(word.islower() for word in WORD.findall(BRACKETS.sub("", block.prose)))
        words = WORD.findall(_HYPHENATED_NAME.sub(" ", block.prose))
        if self._is_a_string and _SIGN_OF_A_COMMAND.search(block.prose):
            return True
        if not self._source_lang.spaced:
            return len(self._source_lang.script.findall(block.prose)) <= _SHARED_LETTERS
        lower_case = [word for word in words if word.islower()]
        ordinary = set(lower_case) - self._source_lang.common_words
        if self._is_a_string and len(words) > _FEW_WORDS:
            return not self._reads_as_a_message(words, block)
        if not self._is_a_string and self._is_a_list_of_terms(words, block):
            return True
        if len(words) > _FEW_WORDS:
            # A title such as "The Art of Computer Programming" has no other word in lower case.
            return not ordinary and block.kind != "heading"
        if self._is_a_string or not self._has_its_own_script:
            return self._is_a_string or self._source_lang.common_words.isdisjoint(lower_case)
        # A language with its own script keeps names, and seldom borrows words as they are.
        is_a_label = block.kind in ("item", "row") or block.prose[:1].islower()
        return is_a_label or not ordinary - self._kept_words

    def _is_a_list_of_terms(self, words: list[str], block: Block) -> bool:
        """Say whether a block lacks both the small words and the final mark of running text."""
        if block.kind == "heading" or not self._source_lang.common_words:
            return False
        if not self._source_lang.common_words.isdisjoint(word.lower() for word in words):
            return False
        return not ends_sentence(block.prose) and not block.prose.endswith(":")

    def _reads_as_a_message(self, words: list[str], block: Block) -> bool:
        """Say whether a string is running text, and not a name or a row of technical terms."""
        lower_case = [word for word in words if word.islower()]
        is_a_title = set(lower_case) <= _WORDS_IN_A_NAME
        if is_a_title and not ends_sentence(block.prose):
            return False
        if not self._source_lang.common_words.isdisjoint(lower_case) or ends_sentence(block.prose):
            return True
        if 2 * len(lower_case) <= len(words):
            return False
        return self._has_its_own_script or len(words) > _WORDS_OF_A_TERM

    def copied_passage(self, match: Match, *, in_quotations: bool) -> str:
        """Return the start of a run of the source's own words, or nothing if there is none."""
        common_words = self._source_lang.common_words - self._target_lang.common_words
        translation = " ".join(block.text for block in match.target)
        if common_words.isdisjoint(translation.split()):
            return ""
        source = " ".join(block.text for block in match.source)
        source_runs = set(_runs_of_words(source, in_quotations=True))
        for run in _runs_of_words(translation, in_quotations=in_quotations):
            if run not in source_runs or common_words.isdisjoint(run):
                continue
            if sum(word.islower() for word in run) >= _LOWER_CASE_WORDS:
                return " ".join(run) + " …"
        return ""

    def _is_not_in_source(self, translation: str, source: str) -> bool:
        """Say whether the first letter in the target's script shows that a text is no copy."""
        letter = self._target_lang.script.search(translation)
        return letter is not None and letter[0] not in source.lower() + source.upper()

    def _reads_as_source_language(self, translation: str) -> bool:
        """Tell two languages that share a script apart."""
        if self._has_its_own_script:
            return False
        if not other_language(translation, self._target_lang):
            return False
        in_the_open = SET_APART.sub(" ", translation)
        found = other_language(in_the_open, self._target_lang)
        if found is None or found.base_code != self._source_lang.base_code:
            return False
        # Borrowed terms mislead the identifier, but bring few words such as "the" and "of".
        words = set(WORD.findall(in_the_open.lower()))
        of_the_source = len(words & self._source_lang.common_words)
        return of_the_source > max(
            len(words & self._target_lang.common_words), _BORROWED_COMMON_WORDS
        )

    def _has_ordinary_words(self, translation: str, block: Block, has_target_script: bool) -> bool:
        """Say whether kept text holds words that are no names, and so needed translating."""
        words = WORD.findall(QUOTATION.sub("", translation)) or WORD.findall(translation)
        is_only_block = self.is_one_block
        if is_only_block and self._accepted:
            return any(not word.isupper() for word in words)
        common_words = self._source_lang.common_words
        long_words = [word for word in words if len(word) >= _SHORTEST_WORD]
        ordinary = {word for word in long_words if word == word.lower()}
        if not is_only_block and _may_be_a_name(block) and ordinary <= common_words:
            return False
        ordinary |= common_words.intersection(word.lower() for word in long_words)
        if has_target_script:
            # A single word may well be the same in both languages.
            return len(words) > 1 and any(self._source_lang.script.match(w) for w in ordinary)
        if block.kind == "heading" or is_only_block or len(words) == 1:
            # Here a capital letter is no sign of a name.
            ordinary |= {word.lower() for word in long_words if word.istitle()}
        return any(word in common_words or word not in self._kept_words for word in ordinary)

    @cached_property
    def _words_of_the_text(self) -> set[str]:
        text = " ".join(block.prose for block in self._blocks if block.kind != "heading")
        return set(_WORD_OR_BAR.findall(text.lower()))

    @cached_property
    def _kept_words(self) -> set[str]:
        """Words left as they are inside translated sentences, and the names of imported code."""
        script = self._target_lang.script
        words: list[str] = []
        for block in self._blocks:
            if script.search(block.prose):
                words += WORD.findall(script.sub(" ", block.prose))
            if block.kind == "code":
                words += _IMPORTED_NAME.findall(block.text)
        return {word.lower() for word in words}


def bare_letters(text: str) -> str:
    """Return only the letters and digits of a text, in lower case."""
    return _PUNCTUATION.sub("", text).casefold()


def _is_citation(block: Block) -> bool:
    """Say whether a list item names a work, with its title in quotation marks and a link."""
    has_link = any(span.kind == "link" for span in block.spans)
    return block.kind == "item" and has_link and bool(QUOTATION.search(block.prose))


def _may_be_a_name(block: Block) -> bool:
    """Say whether a block stands where authors, books, packages or named theorems do."""
    if block.name.startswith("prf:"):
        return " " not in block.prose
    if block.kind == "paragraph":
        return any(span.kind == "link" for span in block.spans)
    return block.kind == "item"


def _runs_of_words(text: str, *, in_quotations: bool) -> list[tuple[str, ...]]:
    """Return every run of seven words. Markup, and a quotation that is skipped, is one bar."""
    plain = _CODE_OR_MATH.sub("] | ", text)
    if not in_quotations:
        plain = SET_APART.sub(" | ", plain)
    plain = _TAG.sub(" | ", plain)
    words = _WORD_OR_BAR.findall(plain)
    starts = range(len(words) - _COPIED_WORDS + 1)
    return [tuple(words[start : start + _COPIED_WORDS]) for start in starts]
