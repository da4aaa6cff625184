"""An example that is only shown may be adapted, but a slip in it is a fault. Model-written.

A question mark after a kind means a warning.
"""

import pytest

from tests.scoring.checks.test_on_purpose import fenced, page
from tests.scoring.checks.test_second_signs import kinds

SETTINGS = 'const words = {\n  en: "Hello",\n  de: "Hallo",\n};\nshow(words, 2);'
BUTTON = "<button onClick={save}>\n  Save all {count} notes\n</button>"
STEPS = "steps:\n  - name: Build the site\n    run: make site"


def changed(name, code, old, new):
    assert old in code
    return kinds(page(fenced(name, code), fenced(name, code.replace(old, new))))


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ('"Hallo",', '"Hallo",\n  fr: "Bonjour",', ["code?"]),
        ("2);", "2);\nshow(words.en, 3);", ["code?"]),
        ("2);", "3);", ["code"]),
        ("words, 2", "2, words", ["code"]),
        ("words, 2", "words", ["code"]),
        ("words, 2", "words, 2, 1", ["code"]),
        ("\nshow(words, 2);", "", ["code"]),
        ("show(words, 2)", "montrer(mots, deux)", ["code"]),
        ("show(words, 2);", "show(words，2);\nshow(words.en, 3);", ["code", "code"]),
        ('"Hello"', "'l'outil, c'est ça'", ["code"]),
        ("words, 2", "words &amp;&amp; 2", ["code"]),
        ("2);", "2);\nshow(words, 2);", ["code"]),
        ("2);", "2); // montre les mots\nun par un, comme ici", ["code"]),
        ('const words = {\n  en: "Hello",\n  de: "Hallo",\n};\n', "", ["code"]),
    ],
)
def test_new_code_shows_that_an_example_was_adapted(old, new, found):
    assert changed("js", SETTINGS, old, new) == found


def test_new_code_in_a_cell_that_runs_is_a_fault():
    assert changed("{code-cell} js", SETTINGS, "2);", "2);\nshow(words.en, 3);") == ["code"]


def test_an_example_that_is_replaced_by_other_code_is_one_fault():
    other = "import os\nfor path in os.listdir():\n    print(path)\nos.sync()"
    source = fenced("python", "a = load(1)\nb = load(2)\nc = join(a, b)\nsave(c)")
    assert kinds(page(source, fenced("python", other))) == ["code"]


@pytest.mark.parametrize(
    ("name", "code", "old", "new", "found"),
    [
        ("tsx", BUTTON, "Save all {count} notes", "Garder ces {count} fiches", ["code?"]),
        ("tsx", BUTTON, "Save all {count} notes", "Garder ces {nombre} fiches", ["code"]),
        ("tsx", BUTTON, "{save}", "{garder}", ["code"]),
        ("yaml", STEPS, "Build the site", "Bâtir le site", ["code?"]),
        ("yaml", STEPS, "name: Build the site", "nom: Bâtir le site", ["code"]),
        ("yaml", STEPS, "Build the site", "Site : le bâtir", ["code"]),
        ("yaml", STEPS, "    run", "run", ["code"]),
        ("yaml", STEPS, "\n  ", "\n", []),
        ("yaml", "script: >\n  make site", "make site", "faire site", ["code"]),
        ("python", "for pear in all:\n    eat(pear)", "pear", "poire", ["code?", "code?"]),
        ("python", "sum = 1\nuse(sum)", "sum = 1\nuse(sum)", "somme = 1\nuse(total)", ["code"] * 2),
        ("python", "def __init__(self): pass", "init", "lancer", ["code"]),
        ("sh", "cp dist out", "dist", "fr", ["code"]),
        ("python", "done = x is None", "is", "fr", ["code"]),
        ("python", 'use(lang="de")', "de", "fr", ["code_string?"]),
        ("yaml", STEPS, "make site", "faire site", ["code"]),
        ("sh", "tool add [names...]", "names", "noms", ["code?"]),
        ("js", "all.map(f).join(g);", ".join", "\n  .join", []),
        ("js", "use(a || b)", "a || b)", "a||b);", ["code?"]),
        ("sh", "pip install .", "install .", "installer .", ["code"]),
        ("python", 'Card(value="Healthy")', "Healthy", "Sain", ["code_string?"]),
        ("python", 'Card(value="auto")', "auto", "automatique", ["code_string"]),
        ("python", 'table["Year"].sum()', "Year", "Année", ["code_string"]),
        ("js", "run(function (item) { show(item); });", "item", "objet", ["code?"]),
    ],
)
def test_words_for_the_reader_and_their_near_neighbours(name, code, old, new, found):
    assert changed(name, code, old, new) == found


@pytest.mark.parametrize(
    ("in_prose", "in_code", "found"),
    [
        ("bonjour.js", "bonjour.js", ["inline_code?", "code?"]),
        ("bonjour.js", "hello.js", ["inline_code"]),
        ("hello.js", "bonjour.js", ["code"]),
        ("bonjour.js", "salut.js", ["inline_code", "code"]),
    ],
)
def test_a_file_may_be_renamed_in_both_the_prose_and_the_example(in_prose, in_code, found):
    source = f"Make a file `hello.js` now.\n\n{fenced('sh', 'node hello.js')}"
    translation = f"Créez un fichier `{in_prose}`.\n\n{fenced('sh', f'node {in_code}')}"
    assert kinds(page(source, translation)) == found


@pytest.mark.parametrize(("lines", "found"), [("2 3 4", []), ("2-3", ["directive"])])
def test_highlighted_lines_may_be_listed_one_by_one(lines, found):
    source = fenced('python hl_lines="2-4"', "a = 1")
    assert kinds(page(source, fenced(f'python hl_lines="{lines}"', "a = 1"))) == found


def test_a_string_that_differs_only_in_its_spaces_says_so():
    report = page(fenced("python", 'table["a b"]'), fenced("python", 'table["a  b"]'))
    assert [finding.problem for finding in report.findings] == ["The spaces in a string differ"]
