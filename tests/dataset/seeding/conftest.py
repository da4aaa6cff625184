import pytest


@pytest.fixture
def seed(store, cli, tmp_path):
    """Seed from lectures given as NAME=(source, translation); returns what the command said."""

    def run(**lectures):
        for name, texts in lectures.items():
            for side, text in zip(("en", "zh"), texts, strict=True):
                (tmp_path / side).mkdir(exist_ok=True)
                if text is not None:
                    (tmp_path / side / f"{name}.md").write_bytes(text.encode())
        return cli("--root", store.root, "seed", "lectures", tmp_path / "en", tmp_path / "zh")

    return run
