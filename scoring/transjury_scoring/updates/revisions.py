"""Two versions of a document: its sections, which of them changed, and their translations."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from transjury_scoring.documents.blocks import Block
from transjury_scoring.documents.formats import MYST, Format, parse
from transjury_scoring.documents.sections import align_by_section, starts_section
from transjury_scoring.languages import Language
from transjury_scoring.text import composed, with_plain_line_ends

# Two texts that share this much of their words, in order, are versions of each other.
_LEAST_LIKENESS = 0.5
_MOST_COMPARISONS = 100_000
_EXACT_KINDS = ("code", "html")  # in these, a line's indentation has a meaning


class Version:
    """A text and its blocks, without its front matter.

    `keys` holds what each block says. It is the same however the block's lines are wrapped.
    """

    def __init__(self, text: str, text_format: Format = MYST) -> None:
        self.lines = with_plain_line_ends(text).split("\n")
        self.blocks = [one for one in parse(text, text_format) if one.kind != "front_matter"]
        self.own_lines = self._share_out_lines()
        self.keys = {block: _key(block, self.own_lines[block]) for block in self.blocks}

    def text_of(self, blocks: Sequence[Block]) -> str:
        """Return the lines from the first of these blocks to the last, as they were written."""
        if not blocks:
            return ""
        first_line = min(block.line for block in blocks)
        last_line = max(block.last_line for block in blocks)
        return "\n".join(self.lines[first_line - 1 : last_line]).rstrip()

    def _share_out_lines(self) -> dict[Block, list[str]]:
        """Give each line to the innermost block around it. Blank lines are left out."""
        owners = {}
        for block in self.blocks:
            for number in range(block.line, min(block.last_line, len(self.lines)) + 1):
                owners[number] = block
        own_lines: dict[Block, list[str]] = {block: [] for block in self.blocks}
        for number, block in sorted(owners.items()):
            line = composed(self.lines[number - 1]).rstrip()
            if line:
                own_lines[block].append(line)
        return own_lines


@dataclass(frozen=True)
class Section:
    """A heading of any level, with its labels and the blocks up to the next heading."""

    blocks: tuple[Block, ...]
    title: str
    text: str
    keys: tuple[str, ...]  # equal for two sections that say the same

    @property
    def line(self) -> int:
        return self.blocks[0].line


def sections_of(version: Version) -> list[Section]:
    """Return a text's sections. What stands before the first heading is one of them."""
    groups: list[list[Block]] = [[]]
    for block in version.blocks:
        if starts_section(block):
            labels: list[Block] = []
            while groups[-1] and _is_label(groups[-1][-1]):
                labels.insert(0, groups[-1].pop())
            groups.append(labels)
        groups[-1].append(block)

    sections = []
    for group in filter(None, groups):
        title = next((block.text for block in group if starts_section(block)), "")
        keys = tuple(version.keys[block] for block in group)
        sections.append(Section(tuple(group), title, version.text_of(group), keys))
    return sections


def earlier_sections(old: list[Section], new: list[Section]) -> dict[int, int]:
    """Return the old section that each new one comes from, by their places in the lists.

    A section may have moved. It is known by its content, or else by its title, or else by
    its likeness. One that is missing from the result is new.
    """
    found: dict[int, int] = {}
    waiting: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for place, section in enumerate(old):
        waiting[section.keys].append(place)
    for place, section in enumerate(new):
        if waiting[section.keys]:
            found[place] = waiting[section.keys].pop(0)

    taken = set(found.values())
    old_left = {place: one for place, one in enumerate(old) if place not in taken}
    new_left = {place: one for place, one in enumerate(new) if place not in found}
    # Two sections can have the same title, so even then the likest are paired first.
    for title in dict.fromkeys(section.title for section in new_left.values()):
        old_texts = {place: one.text for place, one in old_left.items() if one.title == title}
        new_texts = {place: one.text for place, one in new_left.items() if one.title == title}
        found |= pair_by_likeness(old_texts, new_texts, least=0)

    taken = set(found.values())
    old_texts = {place: one.text for place, one in old_left.items() if place not in taken}
    new_texts = {place: one.text for place, one in new_left.items() if place not in found}
    return found | pair_by_likeness(old_texts, new_texts)


def pair_by_likeness(
    old: dict[int, str], new: dict[int, str], least: float = _LEAST_LIKENESS
) -> dict[int, int]:
    """Return the number of the old text that each new one is a version of, the likest first."""
    if len(old) * len(new) > _MOST_COMPARISONS:
        return {}
    old_words = {place: _words_or_letters(text) for place, text in old.items()}
    candidates = []
    for new_place, text in new.items():
        new_words = _words_or_letters(text)
        for old_place, words in old_words.items():
            likeness = Indel.normalized_similarity(words, new_words)
            if likeness >= least:
                candidates.append((-likeness, new_place, old_place))

    pairs: dict[int, int] = {}
    taken = set()
    for _, new_place, old_place in sorted(candidates):
        if new_place not in pairs and old_place not in taken:
            pairs[new_place] = old_place
            taken.add(old_place)
    return pairs


def translated_sections(
    sections: list[Section], translation: Version, source_lang: Language, target_lang: Language
) -> list[str]:
    """Return the translation of each of a text's sections, or "" where it has none.

    A block that only the translation has stays with the section that it stands in.
    """
    section_of = {}
    for number, section in enumerate(sections):
        section_of.update(dict.fromkeys(section.blocks, number))
    translates = {}
    for match in align_by_section(list(section_of), translation.blocks, source_lang, target_lang):
        if match.is_paired:
            translates.update(dict.fromkeys(match.target, section_of[match.source[0]]))

    found: list[list[Block]] = [[] for _ in sections]
    for own_section in sections_of(translation):
        numbers = [translates[block] for block in own_section.blocks if block in translates]
        if not numbers:
            continue  # only the translation has this section
        number = numbers[0]
        for block in own_section.blocks:
            number = translates.get(block, number)
            found[number].append(block)
    return [translation.text_of(blocks) for blocks in found]


def _is_label(block: Block) -> bool:
    return block.kind == "target" and not block.within


def _key(block: Block, lines: list[str]) -> str:
    if block.kind in _EXACT_KINDS:
        return "\n".join(lines)
    return "".join("".join(lines).split())


def _words_or_letters(text: str) -> list[str]:
    """Split a text at its spaces. A script that is written without spaces is split into letters."""
    pieces: list[str] = []
    for word in text.split():
        pieces += [word] if word.isascii() else word
    return pieces
