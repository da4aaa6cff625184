"""Instructions that stand in for a case's own."""

import re
from pathlib import Path
from typing import NamedTuple

from transjury.records.errors import UserError
from transjury.records.suites import ORIGINAL
from transjury.store.files import read_text
from transjury.suites.cases import Case
from transjury_scoring.languages import language

_PLACEHOLDER = re.compile(r"\{(source|target)_language\}")


class Instruction(NamedTuple):
    """A named system instruction. With no text, each case keeps its own."""

    name: str
    text: str | None = None

    def apply(self, case: Case) -> Case:
        """Return the case with this instruction, and its languages filled in."""
        if self.text is None:
            return case
        text = _PLACEHOLDER.sub(lambda found: self._language_name(case, found[1]), self.text)
        return case.with_config(system_instruction=text)

    def _language_name(self, case: Case, side: str) -> str:
        """Return the name of the case's language on one side, "source" or "target"."""
        codes = {getattr(item, f"{side}_language") for item in case.inputs} - {None}
        if len(codes) != 1:
            raise UserError(
                f"The instruction {self.name} uses {{{side}_language}}, "
                f"so the case's inputs must name one {side}Language."
            )
        return language(codes.pop()).name


OWN = Instruction(ORIGINAL)


def read_instruction(path: Path) -> Instruction:
    """Read an instruction from a file. Its name is the file's."""
    text = read_text(path).strip()
    if not text:
        raise UserError(f"{path}: the instruction is empty")
    if path.stem.casefold() == ORIGINAL:
        raise UserError(f"{path}: '{ORIGINAL}' means a case's own instruction; rename the file")
    return Instruction(path.stem, text)
