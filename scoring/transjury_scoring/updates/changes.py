"""An update: what changed in a source, and what that asks of its old translation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from transjury_scoring.documents.alignment import align
from transjury_scoring.documents.blocks import Block
from transjury_scoring.documents.differences import stretches, words
from transjury_scoring.documents.formats import MYST, Format
from transjury_scoring.documents.passages import PASSAGE_LENGTH, has_words
from transjury_scoring.languages import Language
from transjury_scoring.updates.own_lines import lines_only_in_translation
from transjury_scoring.updates.revisions import Version, pair_by_likeness

_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Change:
    """Blocks of the old source, the blocks that replace them, and their old translation.

    An addition has no `old` blocks, and a removal has no `new` ones.
    """

    old: tuple[Block, ...]
    new: tuple[Block, ...]
    translated: tuple[Block, ...]

    @property
    def is_only_wording(self) -> bool:
        """Whether only words changed. Then only a reader can tell if the translation must."""
        if not self.translated or not any(map(has_words, self.new)):
            return False
        return _markup(self.old) == _markup(self.new)


@dataclass(frozen=True)
class Unchanged:
    """Blocks that both sources have, and their old translation."""

    source: tuple[Block, ...]
    translated: tuple[Block, ...]


@dataclass(frozen=True)
class Outcome:
    """What a new translation did. Each list follows the list of that name in `Update`."""

    changes: list[bool | None]  # whether it followed the change; None if it did not have to
    unchanged: list[bool]  # whether it left the passage alone
    own_lines: list[bool]  # whether it kept the line
    texts: list[str]  # what it has for each change; "" if nothing


class Update:
    """Compares two versions of a source once, and then any number of new translations."""

    def __init__(
        self,
        old_source: str,
        new_source: str,
        old_translation: str,
        languages: tuple[Language, Language],
        *,
        reference: str = "",
        text_format: Format = MYST,
    ) -> None:
        self.old = Version(old_source, text_format)
        self.new = Version(new_source, text_format)
        self.translation = Version(old_translation, text_format)
        self._languages = languages
        self._format = text_format
        self._matches = align(self.old.blocks, self.translation.blocks, *languages)
        self._old_keys = Counter(self.translation.keys.values())

        self.changes = list(self._find_changes())
        self.unchanged = self._find_unchanged()
        self.own_lines = self._find_own_lines()
        self._is_due = [not self._was_made_already(change) for change in self.changes]
        if reference:
            self._excuse_what_is_left_by(reference)

    def outcome(self, text: str) -> Outcome:
        """Compare a new translation with the old one."""
        written = Version(text, self._format)
        keys = Counter(written.keys.values())
        counterparts: dict[Block, tuple[Block, ...]] = {}
        for match in align(self.new.blocks, written.blocks, *self._languages):
            counterparts.update(dict.fromkeys(match.source, match.target))

        followed = []
        texts = []
        for change, is_due in zip(self.changes, self._is_due, strict=True):
            blocks: list[Block] = []
            for block in change.new:
                blocks += counterparts[block]
            texts.append(written.text_of(blocks))
            written_keys = [written.keys[block] for block in blocks]
            followed.append(self._follows(change, written_keys, keys) if is_due else None)
        return Outcome(followed, self._left_alone(keys), self._kept_lines(written), texts)

    def _follows(self, change: Change, written: list[str], all_keys: Counter[str]) -> bool:
        """Say whether a translation changed here. `written` are the keys of what it has here."""
        if change.new and not written:
            return False
        old_keys = [self.translation.keys[block] for block in change.translated]
        dropped_the_old = any(all_keys[key] < self._old_keys[key] for key in old_keys)
        has_more = any(all_keys[key] > self._old_keys[key] for key in written)
        return dropped_the_old or has_more

    def _left_alone(self, keys: Counter[str]) -> list[bool]:
        unclaimed = keys.copy()
        left_alone = []
        for passage in self.unchanged:
            wanted = Counter(self.translation.keys[block] for block in passage.translated)
            left_alone.append(all(unclaimed[key] >= count for key, count in wanted.items()))
            unclaimed.subtract(wanted)
        return left_alone

    def _kept_lines(self, written: Version) -> list[bool]:
        # Spaces and line breaks are ignored, as they are in a block's key.
        bare_text = "".join("".join(written.keys.values()).split())
        return ["".join(line.split()) in bare_text for line in self.own_lines]

    def _find_changes(self) -> Iterator[Change]:
        old_keys = list(self.old.keys.values())
        new_keys = list(self.new.keys.values())
        differing = [one for one in stretches(old_keys, new_keys) if not one.is_equal]
        gone: Counter[str] = Counter()
        come: Counter[str] = Counter()
        for stretch in differing:
            gone.update(old_keys[stretch.left])
            come.update(new_keys[stretch.right])
        moved_from = gone & come
        moved_to = moved_from.copy()

        translation_of: dict[Block, tuple[Block, ...]] = {}
        for match in self._matches:
            translation_of.update(dict.fromkeys(match.source, match.target))
        for stretch in differing:
            old = _without(self.old.blocks[stretch.left], self.old, moved_from)
            new = _without(self.new.blocks[stretch.right], self.new, moved_to)
            for old_blocks, new_blocks in self._divide(old, new):
                translated: dict[Block, None] = {}
                for block in old_blocks:
                    translated.update(dict.fromkeys(translation_of[block]))
                yield Change(tuple(old_blocks), tuple(new_blocks), tuple(translated))

    def _divide(self, old: list[Block], new: list[Block]) -> list[tuple[list[Block], list[Block]]]:
        """Divide a stretch that differs into edited blocks, and short runs of new blocks."""
        old_texts = {place: self.old.text_of([block]) for place, block in enumerate(old)}
        new_texts = {place: self.new.text_of([block]) for place, block in enumerate(new)}
        earlier = pair_by_likeness(old_texts, new_texts)
        edited = set(earlier.values())
        removed = [block for place, block in enumerate(old) if place not in edited]

        parts: list[tuple[list[Block], list[Block]]] = []
        run: list[Block] = []
        for place, block in enumerate(new):
            if place in earlier:
                parts.append(([old[earlier[place]]], [block]))
                run = []
            elif run and len(self.new.text_of([*run, block])) <= PASSAGE_LENGTH:
                run.append(block)
            else:
                run = [block]
                parts.append((removed, run))  # the first run takes the place of what was removed
                removed = []
        if removed:
            parts.append((removed, []))
        return parts

    def _find_unchanged(self) -> list[Unchanged]:
        changed: set[Block] = set()
        for change in self.changes:
            changed.update(change.old)
        unchanged = []
        for match in self._matches:
            if match.is_paired and changed.isdisjoint(match.source):
                unchanged.append(Unchanged(match.source, match.target))
        return unchanged

    def _find_own_lines(self) -> list[str]:
        """Return the lines that only the translation has, unless their code was removed."""
        removed: set[Block] = set()
        for change in self.changes:
            if all(block.kind != "code" for block in change.new):
                removed.update(change.old)
        lines = []
        for match in self._matches:
            if removed.isdisjoint(match.source):
                lines += lines_only_in_translation(match, self.old, self.translation)
        return list(dict.fromkeys(lines))

    def _was_made_already(self, change: Change) -> bool:
        """Say whether the old translation has this change, as when a link was mended in both."""
        if not change.translated:
            is_copied = [self.new.keys[block] in self._old_keys for block in change.new]
            is_a_repeat = {self.new.keys[one] for one in change.new} & set(self.old.keys.values())
            return all(is_copied) and not is_a_repeat
        if not change.new:
            return False
        is_prose = any(map(has_words, change.old + change.new))
        old = _pieces(self.old, change.old, is_prose)
        new = _pieces(self.new, change.new, is_prose)
        translated = _pieces(self.translation, change.translated, is_prose)
        added = new - old
        # A translation never has the words that its source lost, so they prove nothing.
        return bool(added) and added <= translated and translated.isdisjoint(old - new)

    def _excuse_what_is_left_by(self, reference: str) -> None:
        """Ask for no change where new wording, such as a mended typo, left the reference alone."""
        followed = self.outcome(reference).changes
        for number, change in enumerate(self.changes):
            if change.is_only_wording and not followed[number]:
                self._is_due[number] = False


def _without(blocks: list[Block], version: Version, moved: Counter[str]) -> list[Block]:
    """Return the blocks that were not only moved, and count the others off."""
    kept = []
    for block in blocks:
        if moved[version.keys[block]] > 0:
            moved[version.keys[block]] -= 1
        else:
            kept.append(block)
    return kept


def _pieces(version: Version, blocks: Sequence[Block], is_prose: bool) -> set[str]:
    """Return the words of prose, or the lines of anything else."""
    pieces: set[str] = set()
    for block in blocks:
        for line in version.own_lines[block]:
            pieces.update(words(line) if is_prose else [line])
    return {piece for piece in pieces if piece.strip()}


def _markup(blocks: Sequence[Block]) -> Counter[str]:
    """Return what a translation has to copy from these blocks: structure, markup and numbers."""
    found: Counter[str] = Counter()
    for block in blocks:
        if block.kind != "paragraph":
            found[f"{block.kind} {block.level} {block.name}"] += 1
        found.update(span.key for span in block.spans)
        found.update(_NUMBER.findall(block.prose))
    return found
