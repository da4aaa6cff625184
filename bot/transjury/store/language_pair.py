"""A benchmark holds one language pair. These checks refuse a change of `language_pair`."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from transjury.records.config import LanguagePair, LanguagePairRecord
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.store.files import read_json, write_json
from transjury_scoring.languages import language

_SAMPLE_SIZE = 100
_ADVICE = (
    "A benchmark holds one language pair, because texts in two languages cannot be compared. "
    "Change language_pair back, and start the other pair with 'transjury init DIR'."
)


class LanguagePairFile:
    """Records which pair the texts in one folder are in. `list_texts` lists their files."""

    def __init__(self, folder: Path, what: str, list_texts: Callable[[], list[Path]]) -> None:
        self.path = folder / "language-pair.json"
        self._what = what
        self._list_texts = list_texts

    def record(self, pair: LanguagePair) -> None:
        """Write the pair down, unless it is already recorded for texts that still exist."""
        if not (self.path.exists() and self._list_texts()):
            write_json(self.path, LanguagePairRecord(source=pair.source, target=pair.target))

    def check(self, configured: LanguagePair) -> None:
        """Refuse another pair than the recorded one, unless the texts have been deleted."""
        if not self.path.exists():
            return
        recorded = read_json(self.path, LanguagePairRecord)
        same_source = _same_language(configured.source, recorded.source)
        same_target = _same_language(configured.target, recorded.target)
        if (same_source and same_target) or not self._list_texts():
            return
        raise UserError(
            f"language_pair in config.yaml is {configured.source} to {configured.target}, but "
            f"the stored {self._what} are {recorded.source} to {recorded.target}. "
            f"{_ADVICE} If the old code was only a mistake, delete {self.path}."
        )


def check_against_entries(configured: LanguagePair, entries: Iterable[Entry]) -> None:
    """Refuse a pair whose script the references are not in. This serves where no record exists."""
    references = " ".join(entry.reference for entry in islice(entries, _SAMPLE_SIZE))
    target = language(configured.target)
    if target.is_foreign(references, besides=language(configured.source)):
        raise UserError(
            f"language_pair in config.yaml has the target {configured.target}, but the stored "
            f"references are not in {target.name}. {_ADVICE}"
        )


def _same_language(first: str, second: str) -> bool:
    """Return whether two codes agree. `zh` agrees with `zh-cn`, but `zh-tw` does not."""
    return first == second or first.startswith(f"{second}-") or second.startswith(f"{first}-")
