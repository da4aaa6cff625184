"""What one edition of a page may arrange for itself. Model-written.

A question mark after a kind means a warning.
"""

import pytest

from tests.scoring.checks.test_on_purpose import page, rules
from tests.scoring.checks.test_second_signs import kinds
from transjury_scoring.checks import check, check_string


@pytest.mark.parametrize(
    ("source", "translation", "found"),
    [
        ("# Tools\n\n### First steps", "# Outils\n\n## Premiers pas", ["heading?"]),
        ("# A\n\n### Steps\n\n#### One", "# A\n\n## Étapes\n\n### Un", ["heading?"] * 2),
        ("# A\n\n### Steps {#steps}", "# A\n\n## Étapes {#pas}", ["target", "heading?"]),
        ("# Tools\n\n## First steps", "# Outils\n\n### Premiers pas", ["heading"]),
        ("## Tools\n\n### First steps", "## Outils\n\n## Premiers pas", ["heading"]),
        ("**The first steps**", "## Les premiers pas", ["heading?"]),
        ("##First steps", "## Premiers pas", ["heading?"]),
        ("Read [the code](a.py).", "Lisez [le code](a.py#L10).", ["link?"]),
        ("Read [the code](a.py#L10).", "Lisez [le code](a.py).", ["link"]),
        ("Take the first steps.", "## Faites les premiers pas.", ["heading"]),
        ("---", "", ["missing?"]),
        ("+++", "", ["missing"]),
        ("## @query", "## @query", []),
        (
            "Open http://localhost:80 now.",
            "Ouvrez donc `http://localhost:80/`.",
            ["link?", "inline_code?"],
        ),
    ],
)
def test_the_outline_of_a_page(source, translation, found):
    assert kinds(page(source, translation)) == found


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [("2020-01-02", "2021-03-04", "front_matter?"), ("3", "4", "front_matter")],
)
def test_an_edition_has_its_own_dates(old, new, found):
    source = f"---\nchangedAt: {old}\n---\n\nThe tool reads a folder."
    translation = f"---\nchangedAt: {new}\n---\n\nL'outil lit un dossier."
    assert kinds(check(source, translation, rules("fr"))) == [found]


@pytest.mark.parametrize(
    ("title", "found"), [("Outils : un guide", ["front_matter"]), ('"Outils : un guide"', [])]
)
def test_a_title_with_a_colon_needs_quotation_marks(title, found):
    source = "---\ntitle: A guide to the tools\n---\n\nThe tool reads a folder."
    translation = f"---\ntitle: {title}\n---\n\nL'outil lit un dossier."
    assert kinds(check(source, translation, rules("fr"))) == found


def test_text_between_two_rules_at_the_top_is_no_front_matter():
    source = "---\n\n# Well done\n\nNote: the answer was 42.\n\n---"
    translation = "---\n\n# Bien joué\n\nRemarque : la réponse était 24.\n\n---"
    assert kinds(check(source, translation, rules("fr"))) == ["number"]


@pytest.mark.parametrize(
    ("source", "translation", "found"),
    [
        ("Call the `solve` function.", "Appelez la fonction `résoudre`.", "inline_code"),
        ("Set the option `width` now.", "Réglez l'option `largeur`.", "inline_code"),
        ("Press the `Enter` key.", "Pressez la touche `Entrée`.", "inline_code?"),
        ("Search with `Shift+F`.", "Cherchez avec `Maj+F`.", "inline_code?"),
        ("It holds `'hello!'` now.", "Il contient alors `hello!`.", "inline_code"),
        ("Give a `list` as the list.", "Donnez une `liste` comme liste.", "inline_code?"),
        ("Give a `list` as its input.", "Donnez une `listt` en entrée.", "inline_code"),
        ("Draw all `Point`s again.", "Redessinez tous les `Points`.", "inline_code?"),
        ("Go to `'/form'` first.", "Allez d'abord à `/form`.", "inline_code?"),
        ("Go to `'form'` first.", "Allez d'abord à `form`.", "inline_code"),
        ('It prints `"Ouch!"` then.', 'Il affiche alors `"Aïe !"`.', "inline_code?"),
        ("Give `(short name, size)`.", "Donnez `(nom court, taille)`.", "inline_code?"),
    ],
)
def test_words_in_backticks(source, translation, found):
    assert kinds(page(source, translation)) == [found]


@pytest.mark.parametrize(("tags", "found"), [("<strong>", "html?"), ("<a>", "html")])
def test_stress_may_get_another_tag(tags, found):
    translation = f"Ceci est {tags}final{tags.replace('<', '</')}."
    assert kinds(check_string("This is <b>final</b>.", translation, rules("fr"))) == [found]


def test_a_mistyped_count_in_a_plural_differs():
    source = "{{count}} saved, {{skipCount}} skipped"
    translation = "{{count}} gardés, {{skipcount}} ignorés"
    (finding,) = check_string(source, translation, rules("fr"), [source]).findings
    assert (finding.expected, finding.found) == ("{{skipCount}}", "{{skipcount}}")


def test_names_after_a_dollar_sign_may_swap_places():
    assert check_string("$month$year", "$year$month", rules("fr")).ok


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Une autre phrase, qui vient d'une ancienne version.", []),
        ("Une autre phrase, qui vient d'une ancienne версия.", ["language"]),
        ("Je suis désolé, mais je ne peux pas traiter cette demande.", ["refusal"]),
    ],
)
def test_a_part_that_follows_an_older_source_is_still_read(text, found):
    source = (
        "- Call `load`.\n- Call `save`.\n\n## On `speed`\n\n| a | b |\n|---|---|\n| `x` | `y` |"
    )
    translation = f"Appelez donc `open`.\n\n{text}\n\nAppelez enfin `close`."
    # A refusal near the top of a page would be taken for the whole answer.
    report = page(
        "The tool reads a folder.\n\n" * 20 + source,
        "L'outil lit un dossier.\n\n" * 20 + translation,
    )
    assert [finding.kind for finding in report.findings] == ["missing", *found]
