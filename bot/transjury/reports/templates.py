"""Loading a folder of templates. Compiling them is slow, so Jinja keeps the result on disk."""

from contextlib import suppress

from jinja2 import (
    BytecodeCache,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    StrictUndefined,
)
from jinja2.bccache import Bucket

from transjury.bundled import bundled


def load_templates(folder: str, *, is_html: bool = False, trims: bool = True) -> Environment:
    """Return the templates in a folder under `templates/`.

    In HTML every value is escaped. With `trims`, a line that holds only a tag leaves no trace.
    """
    return Environment(
        loader=FileSystemLoader(bundled("templates") / folder),
        undefined=StrictUndefined,
        autoescape=is_html,
        trim_blocks=trims,
        lstrip_blocks=trims,
        optimized=False,  # folding constants takes longer than it saves
        # Jinja notices a changed template, but not changed options, so they go into the name.
        bytecode_cache=_cache(f"transjury-{is_html}-{trims}-%s.cache"),
    )


def _cache(name_pattern: str) -> BytecodeCache | None:
    """Return a cache in a temporary folder that only this user can open, if there can be one."""
    try:
        return _OptionalCache(pattern=name_pattern)
    except (OSError, RuntimeError):
        return None


class _OptionalCache(FileSystemBytecodeCache):
    """A cache whose failure stops nothing: the template is then compiled again."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # a damaged file can raise almost anything
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)
