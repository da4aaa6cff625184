import pytest


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    """Save the files, and run `transjury check` with the words."""
    monkeypatch.chdir(tmp_path)

    def run(words, files=None, **options):
        for name, text in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        return cli("check", *words.split(), **options)

    return run
