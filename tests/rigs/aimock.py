"""aimock, an independent mock of the vendors' protocols, on a loopback port."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.rigs import missing

_PROGRAM = Path(__file__).parents[2] / ".rigs/node_modules/@copilotkit/aimock/dist/cli.js"


@contextmanager
def aimock(folder, fixtures):
    """Yields the server's URL."""
    if not (_PROGRAM.exists() and shutil.which("node")):
        missing("aimock")
    (path := folder / "fixtures.json").write_text(json.dumps({"fixtures": fixtures}))
    command = ["node", _PROGRAM, "--host", "127.0.0.1", "--port", "0", "--fixtures", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            yield next(filter(None, lines))[0]
        finally:
            server.kill()
