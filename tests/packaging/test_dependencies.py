"""Every package that the source imports is declared, and not merely installed by another."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = ("bot/transjury", "scoring/transjury_scoring", "providers/transjury_providers")
EXTRAS_FOR_DEVELOPERS = ("test", "lint")


def normalised(requirement):
    name = re.match(r"[\w.-]+", requirement).group()
    return re.sub(r"[-_.]+", "-", name).lower()


def declared_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = list(project["dependencies"])
    for extra, needed in project["optional-dependencies"].items():
        if extra not in EXTRAS_FOR_DEVELOPERS:
            requirements += needed
    return {normalised(requirement) for requirement in requirements}


def imported_modules():
    modules = set()
    for source in SOURCES:
        for path in (ROOT / source).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    modules.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.level == 0:
                    modules.add(node.module)
    return {module.partition(".")[0] for module in modules}


def test_every_imported_package_is_declared():
    ours = {Path(source).name for source in SOURCES}
    outside = imported_modules() - ours - sys.stdlib_module_names
    declared, installed = declared_packages(), packages_distributions()
    undeclared = []
    for module in sorted(outside):
        packages = {normalised(name) for name in installed.get(module, [module])}
        if not packages & declared:
            undeclared.append(module)
    assert "openai" in outside
    assert undeclared == []
