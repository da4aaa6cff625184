"""The site's folder, which may also hold files that are not ours."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from transjury.records.errors import UserError
from transjury.store.files import read_text, write_text

# A line for each file that a build wrote: its CRC-32, two spaces and its path.
MANIFEST = ".transjury-site"
DRAFT = ".transjury-site-draft"

Made = set[tuple[str, str]]


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files then replace those of the last build in `out`."""
    draft = out / DRAFT
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        yield draft
        _swap(draft, out)
    except OSError as error:
        raise UserError(f"Cannot write the site to {out}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _swap(draft: Path, out: Path) -> None:
    files = (path for path in draft.rglob("*") if path.is_file())
    new = {path.relative_to(draft).as_posix(): _checksum(path) for path in files}
    old = _untouched(out)
    ours = {name for name, _ in old}
    if foreign := sorted(name for name in new.keys() - ours if _is_taken(out, name)):
        raise UserError(
            f"{out / foreign[0]} is in the way, and is not a file as 'transjury site' wrote it. "
            "Move it, or choose another --out. Nothing was changed."
        )
    # Both builds are listed meanwhile, so that the next one can finish an interrupted swap.
    _record(out, old | new.items())
    for name in ours - new.keys():
        (out / name).unlink()
        if (folder := (out / name).parent) != out:
            with suppress(OSError):
                folder.rmdir()
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(out / name)
    _record(out, set(new.items()))


def _untouched(out: Path) -> Made:
    """The listed files that are still as they were written."""
    lines = read_text(out / MANIFEST).splitlines() if (out / MANIFEST).exists() else []
    listed = ((name, checksum) for checksum, _, name in (line.partition("  ") for line in lines))
    return {
        (name, checksum)
        for name, checksum in listed
        if _is_inside(out, name) and (out / name).is_file() and _checksum(out / name) == checksum
    }


def _is_inside(out: Path, name: str) -> bool:
    """False for a path that passes through a link or climbs out."""
    return not Path(name).is_absolute() and (out / name).resolve() == out.resolve() / name


def _is_taken(out: Path, name: str) -> bool:
    return (out / name).exists() or (out / name).parent.is_file() or not _is_inside(out, name)


def _record(out: Path, made: Made) -> None:
    write_text(out / MANIFEST, "".join(f"{checksum}  {name}\n" for name, checksum in sorted(made)))


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
