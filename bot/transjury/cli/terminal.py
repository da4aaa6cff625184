"""What the commands that call models take from a terminal, and may show in one."""

import os
import re
from io import StringIO
from pathlib import Path

from transjury.store.files import read_text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def variables(root: Path) -> dict[str, str]:
    """The environment over the root's `.env`. Someone else's suite must not say where keys go."""
    from dotenv import dotenv_values

    path = root / ".env"
    saved = dotenv_values(stream=StringIO(read_text(path))) if path.is_file() else {}
    return {name: value for name, value in (*saved.items(), *os.environ.items()) if value}


def printable(text: str) -> str:
    """A model's text must not drive the terminal."""
    return _CONTROL.sub("\ufffd", text)
