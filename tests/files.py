"""Looking at a folder as a whole."""


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def replace(path, old, new):
    """Edit a file as its owner would."""
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
