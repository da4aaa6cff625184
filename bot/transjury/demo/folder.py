"""The folder that the demo runs in. The demo never deletes a file that it did not make."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from transjury.git import git
from transjury.records.errors import UserError
from transjury.store.files import read_text, write_text

# Holds git's status of the folder at the end of a demo.
_FINAL_STATUS = Path(".git") / "transjury-demo"


@contextmanager
def demo_folder(root: Path, copy_of: Path | None) -> Iterator[None]:
    """Prepare an empty folder, and empty it again if the demo fails.

    An earlier demo in it is removed, but only if nobody has changed it since.
    """
    if copy_of and copy_of.resolve().is_relative_to(root.resolve()):
        raise UserError("--dir must be another folder than --from, which is only read.")
    if root.exists() and any(root.iterdir()) and not _is_untouched_demo(root):
        raise UserError(f"{root} holds files that the demo did not make. Choose another --dir.")
    root.mkdir(parents=True, exist_ok=True)
    _empty(root)
    write_text(root / ".gitignore", "/site/\n")
    try:
        yield
    except BaseException:
        _empty(root)
        raise
    write_text(root / _FINAL_STATUS, _git_status(root))


def _is_untouched_demo(root: Path) -> bool:
    path = root / _FINAL_STATUS
    return path.exists() and read_text(path) == _git_status(root)


def _git_status(root: Path) -> str:
    return git(root, "status", "--porcelain=2", "--branch", "--ignored")


def _empty(root: Path) -> None:
    for path in root.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
