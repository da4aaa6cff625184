"""Files shipped with the package: templates, prompts and the starter data."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled(name: str) -> Path:
    """Return a top-level folder of the project, inside a wheel or in an editable checkout."""
    packed = _PACKAGE / "_bundled" / name
    return packed if packed.exists() else _PACKAGE.parents[1] / name
