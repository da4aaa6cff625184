import subprocess
import sys

import pytest

PO = """msgid ""
msgstr "Language: fr\\n"

msgid "Saved %(name)s in the folder"
msgstr ""
"Enregistré dans le dossier : "
"%(nom)s"

msgid "Quit"
msgstr ""
"""
EN = '{\n"open": "Open",\n"hi": "Hello {{name}}",\n"quit": "Quit"\n}'
FR = '{\n"open": "Ouvrir",\n"hi": ""\n}'
PAGES = {"en/a.md": "Prices rose.", "zh/a.md": "物价上涨了。"}


@pytest.mark.parametrize("words", ["po/app.po", "po", "pot po", "pot/app.pot po/app.po"])
def test_gettext_is_checked_in_its_own_language(check, words):
    template = 'msgid "Saved %(name)s in the folder"\nmsgstr ""\n\nmsgid "Quit"\nmsgstr ""\n'
    result = check(words, {"po/app.po": PO, "pot/app.pot": template})
    fault, warning, last = result.output.splitlines()
    assert result.exit_code == 1
    assert fault.startswith("po/app.po:7: placeholder: ")
    assert warning.startswith("po/app.po:10: untranslated (warning): ")
    assert last == "Untranslated: 1 of 2 strings. 1 fault in 1 of 1 file."


@pytest.mark.parametrize("words", ["en.json fr-FR.json", "en/id.json fr/id.json", "en fr"])
def test_empty_and_missing_strings_are_counted_and_shown(check, words):
    files = {"en.json": EN, "fr-FR.json": FR, "en/id.json": EN, "fr/id.json": FR}
    result = check(words, files)
    empty, missing, last = result.output.splitlines()
    assert ":3: untranslated (warning)" in empty and "“quit” is missing" in missing
    assert (result.exit_code, last) == (0, "Untranslated: 2 of 3 strings. The rest has no faults.")
    assert check(f"{words} --require-complete").exit_code == 1


@pytest.mark.parametrize(
    ("words", "files", "said"),
    [
        ("a.rst b.rst", {"a.rst": "Hi", "b.rst": "你好"}, "a.rst: transjury cannot read .rst"),
        ("a.yml b.yml", {"a.yml": "a: Hi", "b.yml": "a: 你好"}, "cannot read .yml"),
        ("en zh", PAGES | {"en/b.rst": "Hi"}, "en/b.rst: transjury cannot read"),
        ("en zh", PAGES | {"en/b.yml": "a: Hi", "zh/b.yml": "a: 你好"}, "zh/b.yml: transjury"),
        ("po", {"po/a.po": PO, "po/b.strings": ""}, "po/b.strings: transjury cannot"),
        ("po", {"po/a.po": PO, "po/b.po": "Hello"}, "po/b.po:1: not valid gettext"),
        ("a.po", {"a.po": ""}, "a.po has no strings"),
        ("fr.json", {"fr.json": FR}, "holds one language"),
        ("en.json a.po", {"en.json": EN, "a.po": PO}, "not in the same format"),
        ("a.po b.po", {"a.po": PO, "b.po": PO}, "a.po is a translation itself"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(check, words, files, said):
    result = check(words, files)
    assert result.exit_code == 2 and said in result.output
    assert "No faults" not in result.output


def test_settings_images_and_excluded_files_are_left_out(check):
    others = {"en/_toc.yml": "a", "zh/_toc.yml": "b", "en/data.json": "[", "en/a.png": ""}
    result = check("en zh --exclude old/", PAGES | others | {"en/old/b.rst": "Hi"})
    left_out, last = result.output.splitlines()
    assert left_out.endswith(": _toc.yml, data.json.") and last == "No faults in 1 file."


def test_a_glossary_is_checked_block_by_block(check):
    files = {
        "g.json": '{"terms": [{"en": "bond", "fr": "obligation"}]}',
        "en.md": "Here are bonds.\n\nWe sell the `bond`.\n\nWe keep the bond.",
        "fr.md": "Voici des obligations.\n\nNous vendons le `bond`.\n\nNous gardons le bon.",
        "fr.po": 'msgid "A bond"\nmsgstr "Un bon"\n',
    }
    assert check("en.md fr.md --target-lang fr", files).exit_code == 0
    fault, _ = check("en.md fr.md --target-lang fr --glossary g.json").output.splitlines()
    assert fault.startswith("fr.md:5: glossary: The term “bond”") and "obligation" in fault
    assert check("fr.po --glossary g.json").output.startswith("fr.po:2: glossary: ")
    snapshot = {"s.json": '{"terms": [{"source": "bond", "target": "obligation"}]}'}
    assert check("fr.po --glossary s.json", snapshot).exit_code == 1


def test_the_job_summary_lists_everything_as_text(check, tmp_path, said):
    summary = tmp_path / "summary.md"
    variables = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    result = check("po", {"po/@a|b.po": PO, "po/b.rst": ""}, env=variables)
    assert result.output.startswith("::error file=po/@a|b.po,line=7,title=placeholder::")
    assert "\n::warning file=po/@a|b.po,line=10," in result.output
    said("summary", summary.read_text(encoding="utf-8"))


def test_only_a_catalogue_loads_the_toolkit():
    code = "import sys, transjury.cli.check, transjury.cli.imports, transjury.cli.sync\n"
    code += "print({'translate', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_config_says_which_chinese_a_file_named_zh_is_in(check, tmp_path):
    files = {"en.json": EN, "zh.json": "{}", "config.yaml": "language_pair: {target: zh-tw}"}
    check("en.json zh.json --baseline known.jsonl --update-baseline", files)
    assert '"language":"zh-tw"' in (tmp_path / "known.jsonl").read_text("utf-8")


@pytest.mark.parametrize(("other", "exit_code"), [("Essai échoué", 0), ("Essai réussi", 1)])
def test_a_terse_string_is_compared_with_the_others_of_its_file(check, other, exit_code):
    source = '{"a": "Something went wrong while we were trying to upload your picture", "b": "Try"}'
    translation = f'{{"a": "Envoi de la photo échoué", "b": "{other}"}}'
    result = check("en.json fr.json", {"en.json": source, "fr.json": translation})
    assert (result.exit_code, "truncated" in result.output) == (exit_code, True)
