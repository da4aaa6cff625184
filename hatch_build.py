"""Puts the pinned dependencies and the commit into a build, for `init` to hand to the workflows."""

import json
import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StampHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        root = Path(self.root)
        # The package's own dependencies are not installed at build time; this module needs none.
        module = runpy.run_path(str(root / "bot" / "transjury" / "setup" / "origin.py"))
        stamp = root / module["STAMP"]  # present when building from an sdist
        if not stamp.exists():
            origin = module["of_checkout"](root)
            stamp = Path(self._scratch.name, stamp.name)
            url = "" if origin.is_local else origin.url
            stamp.write_text(json.dumps(origin._replace(url=url)._asdict()), encoding="utf-8")
        folder = "transjury/_bundled/" if self.target_name == "wheel" else ""
        for path in (stamp, root / "constraints.txt"):
            build_data["force_include"][str(path)] = folder + path.name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
