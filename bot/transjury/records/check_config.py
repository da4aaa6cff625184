"""The `checks` section of `config.yaml`."""

from typing import Annotated

from pydantic import StringConstraints

from transjury.records.base import Frozen
from transjury_scoring.finding import Kind

# An empty piece of text would be found in everything.
Piece = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class CheckConfig(Frozen):
    """Deliberate localisation: code lines and links that contain one of these may differ."""

    allow_code: tuple[Piece, ...] = ()
    allow_links: tuple[Piece, ...] = ()
    ignore: tuple[Kind, ...] = ()
