"""Keeping a job's tokens from the user's own program, which runs on the same machine."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from transjury.git.credentials import credentials_withheld
from transjury_providers import Connect, Model, Provider, connect

_PR_SET_DUMPABLE = 4


@contextmanager
def connect_in_a_job(root: Path) -> Iterator[Connect]:
    """Give the worker's `connect`. It puts the tokens out of reach before it installs a program."""
    with ExitStack() as cleanup:

        def connect_safely(model: Model) -> Provider:
            if model.program:
                _hide_own_variables()
                cleanup.enter_context(credentials_withheld(root, os.environ))
            return connect(model, os.environ, root, install=True)

        yield connect_safely


def _hide_own_variables() -> None:
    """Stop other processes of the same user from reading this one's variables and memory."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
