"""What all records share."""

import hashlib
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

# Ids become file names and issue markers.
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,119}$"
Id = Annotated[str, StringConstraints(pattern=ID_PATTERN)]


class Frozen(BaseModel):
    """A value that cannot be changed, and that refuses a field it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Record(Frozen):
    """A stored fact. `format` is the version of the way it is stored."""

    format: Literal[1] = 1


class Person(Frozen):
    """A GitHub account. A login can change hands, so `id` decides. Imported people have no id."""

    login: str
    id: int | None = None

    @property
    def key(self) -> str:
        """A text that is equal for two records of the same person."""
        return f"login:{self.login.casefold()}" if self.id is None else f"id:{self.id}"


def digest(*parts: str) -> str:
    """Return a hash of 16 hex digits. Stored ids are made with it, so it must never change."""
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()
