import zlib
from pathlib import Path

import pytest

from transjury.dashboard.folder import MANIFEST, replacing
from transjury.records.errors import UserError


def build(out, files):
    with replacing(out) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(out).as_posix(): path.read_text() for path in files}


def test_a_rebuild_removes_its_own_stale_files_and_keeps_other_peoples(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    build(tmp_path, {"index.html": "1", "entries/a.js": "1", "systems/a.html": "1"})
    (tmp_path / "entries/notes.txt").write_text("mine")
    build(tmp_path, {"index.html": "2"})
    assert contents(tmp_path) == {"CNAME": "mine", "entries/notes.txt": "mine", "index.html": "2"}
    assert not (tmp_path / "systems").exists()


@pytest.mark.parametrize("name", ["index.html", "entries"])
def test_a_file_in_the_way_stops_the_build_before_any_change(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match="in the way"):
        build(tmp_path, {"a.css": "1", "index.html": "1", "entries/a.js": "1"})
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert contents(tmp_path) == {name: "mine"}


def test_a_file_that_someone_edited_is_no_longer_ours(tmp_path):
    build(tmp_path, {"index.html": "1"})
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(UserError, match=r"index\.html"):
        build(tmp_path, {"index.html": "2"})
    assert contents(tmp_path) == {"index.html": "mine"}


def test_nothing_outside_the_folder_is_touched(tmp_path):
    out, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "kept").write_text("mine")
    build(out, {"index.html": "1"})
    (out / "entries").symlink_to(elsewhere)
    with (out / MANIFEST).open("a") as manifest:
        for name in ("../elsewhere/kept", elsewhere / "kept", "entries/kept"):
            manifest.write(f"{zlib.crc32(b'mine'):08x}  {name}\n")
    build(out, {"index.html": "2"})
    with pytest.raises(UserError, match="in the way"):
        build(out, {"entries/a.js": "1"})
    assert contents(elsewhere) == {"kept": "mine"}


def test_a_build_that_fails_leaves_the_last_one(tmp_path):
    build(tmp_path, {"index.html": "1"})
    with pytest.raises(ZeroDivisionError), replacing(tmp_path) as draft:
        (draft / "index.html").write_text("2")
        raise ZeroDivisionError
    assert contents(tmp_path) == {"index.html": "1"}


def test_an_interrupted_swap_is_cleared_up_by_the_next_build(tmp_path, monkeypatch):
    build(tmp_path, {"a": "1", "b": "1"})
    moved, replace = [], Path.replace

    def fail_later(path, target):
        moved.append(path)
        if len(moved) == 4:
            raise OSError(28, "No space left on device")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", fail_later)
    with pytest.raises(UserError, match="No space left"):
        build(tmp_path, {"a": "2", "b": "2", "c": "2"})
    build(tmp_path, {"a": "3"})
    assert contents(tmp_path) == {"a": "3"}
