"""Compiled templates are kept between commands, and nothing depends on that."""

import shutil
import tempfile

import pytest
from jinja2 import Environment

from transjury.reports import templates


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The temporary folder. The only template is `pages/page.html`, beside it."""
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "page.html").write_text("Hello {{ name }}")
    monkeypatch.setattr(templates, "bundled", lambda name: tmp_path)
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def render(loaded=None):
    loaded = loaded or templates.load_templates("pages")
    return loaded.get_template("page.html").render(name="<b>")


def test_a_second_command_compiles_nothing(temporary, monkeypatch):
    render()
    monkeypatch.delattr(Environment, "compile")
    assert render() == "Hello <b>"


def test_a_changed_template_or_option_is_compiled_again(temporary):
    render()
    assert render(templates.load_templates("pages", is_html=True)) == "Hello &lt;b&gt;"
    (temporary.parent / "pages" / "page.html").write_text("Bye {{ name }}")
    assert render() == "Bye <b>"


@pytest.mark.parametrize("length", [0, 20, 100])
def test_a_file_that_was_cut_off_is_not_used(temporary, length):
    render()
    [path] = temporary.rglob("*.cache")
    path.write_bytes(path.read_bytes()[:length])
    assert render() == "Hello <b>"


def test_it_works_without_a_temporary_folder(temporary):
    loaded_before = templates.load_templates("pages")
    shutil.rmtree(temporary)
    assert render(loaded_before) == "Hello <b>"
    assert render() == "Hello <b>"
