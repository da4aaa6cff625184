import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from transjury.cli import main
from transjury.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

_OUTSIDE = (
    "GITHUB_",
    "GH_",
    "ANTHROPIC_",
    "OPENAI_",
    "GEMINI_",
    "DEEPL_",
    "JUDGE_",
    "KIZUNA_",
    "PALABRA_",
)


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    """A developer's keys and endpoints must never reach a test."""
    for name in [name for name in os.environ if name.startswith(_OUTSIDE)]:
        monkeypatch.delenv(name)


@pytest.fixture
def store(tmp_path):
    """An empty English to Chinese benchmark."""
    root = tmp_path / "bench"
    root.mkdir()
    config = "language_pair: {source: en, target: zh-cn}\ndomains: [economics, mathematics]\n"
    (root / "config.yaml").write_text(config)
    return Store(root)


@pytest.fixture
def cli():
    """Run `transjury` in this process; a traceback fails the test."""
    return lambda *words, **options: CliRunner().invoke(
        main, [str(word) for word in words], catch_exceptions=False, **options
    )


@pytest.fixture
def said(request):
    """Compare a message with its saved rendering. UPDATE_EXPECTED=1 saves it instead."""

    def compare(name, text):
        path = Path(request.path).parent / "expected" / f"{name}.md"
        if os.environ.get("UPDATE_EXPECTED"):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare
