"""The site's folder, which may also hold files that are not ours."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from transjury.records.errors import UserError
from transjury.store.files import read_text, write_text

# A line for each file that a build wrote: its CRC-32, two spaces and its path.
MANIFEST = ".transjury-site"
DRAFT = ".transjury-site-draft"


class _SiteFile(NamedTuple):
    name: str  # its path within the site
    checksum: str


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
    """Move the draft's files into `out`, and remove what is left of the last build."""
    new = _files_in(draft)
    old = _unchanged_files_of_last_build(out)
    new_names = {file.name for file in new}
    old_names = {file.name for file in old}

    for name in sorted(new_names - old_names):
        if _is_taken(out, name):
            raise UserError(
                f"{out / name} is in the way, and is not a file as 'transjury site' wrote it. "
                "Move it, or choose another --out. Nothing was changed."
            )

    # Both builds are listed meanwhile, so that the next one can finish an interrupted swap.
    _write_manifest(out, old | new)
    for name in old_names - new_names:
        _remove(out, name)
    for name in sorted(new_names):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(out / name)
    _write_manifest(out, new)


def _files_in(folder: Path) -> set[_SiteFile]:
    files = set()
    for path in folder.rglob("*"):
        if path.is_file():
            files.add(_SiteFile(path.relative_to(folder).as_posix(), _checksum(path)))
    return files


def _unchanged_files_of_last_build(out: Path) -> set[_SiteFile]:
    """Return the files in the manifest that are still as they were written."""
    if not (out / MANIFEST).exists():
        return set()
    files = set()
    for line in read_text(out / MANIFEST).splitlines():
        checksum, _, name = line.partition("  ")
        path = out / name
        if _is_inside(out, name) and path.is_file() and _checksum(path) == checksum:
            files.add(_SiteFile(name, checksum))
    return files


def _remove(out: Path, name: str) -> None:
    """Remove a file, and its folder if that is then empty."""
    path = out / name
    path.unlink()
    if path.parent != out:
        with suppress(OSError):
            path.parent.rmdir()


def _is_inside(out: Path, name: str) -> bool:
    """Say whether a path stays within `out`, and passes through no link."""
    return not Path(name).is_absolute() and (out / name).resolve() == out.resolve() / name


def _is_taken(out: Path, name: str) -> bool:
    """Say whether writing this file would overwrite something, or write outside `out`."""
    return (out / name).exists() or (out / name).parent.is_file() or not _is_inside(out, name)


def _write_manifest(out: Path, files: set[_SiteFile]) -> None:
    lines = [f"{file.checksum}  {file.name}\n" for file in sorted(files)]
    write_text(out / MANIFEST, "".join(lines))


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
