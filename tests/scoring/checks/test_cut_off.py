"""A text that was cut off is told from a terse one. Model-written.

A question mark after a kind means a warning.
"""

from dataclasses import replace

import pytest

from tests.scoring.checks.test_on_purpose import fenced, page, rules
from tests.scoring.checks.test_second_signs import kinds
from transjury_scoring.checks import check_string
from transjury_scoring.checks.habits import Habits

SOURCE = "You are not allowed to delete the pictures of this album."
USUAL = (
    "The album number {} was saved just now.",
    "L'album numéro {} a bien été enregistré ici même.",
)
TERSE = ("The album number {} was saved just now.", "Album {} enregistré.")


def in_a_catalogue(source, translation, others=USUAL, count=60):
    messages = [(others[0].format(number), others[1].format(number)) for number in range(count)]
    french = rules("fr")
    habits = Habits([*messages, (source, translation)], french.source, french.target)
    return kinds(check_string(source, translation, replace(french, habits=habits)))


@pytest.mark.parametrize(
    ("translation", "found"),
    [
        ("Vous ne pouvez pas supprimer les images de cet album", []),
        ("Vous ne pouvez pas supprim", ["truncated"]),
        ("Vous ne pouvez pas supprimer les", ["truncated"]),
        ("Suppression d'image interdite.", []),
        ("Suppression interdite ici même", []),
    ],
)
def test_a_message_that_ends_in_an_unusual_way_was_cut_off(translation, found):
    assert in_a_catalogue(SOURCE, translation) == found


def test_a_catalogue_of_terse_messages_expects_less():
    assert in_a_catalogue(SOURCE, "Suppression non permise") == ["truncated"]
    assert in_a_catalogue(SOURCE, "Suppression non permise", TERSE) == []


def test_a_few_messages_do_not_show_which_endings_are_unusual():
    assert in_a_catalogue(SOURCE, "Suppression des photos rejetée") == ["truncated"]
    assert in_a_catalogue(SOURCE, "Suppression des photos rejetée", count=3) == []


@pytest.mark.parametrize(
    ("translation", "found"),
    [("{h} h {m} min {s} s", []), ("{h} h {m} min", ["truncated"])],
)
def test_units_may_be_shortened(translation, found):
    assert in_a_catalogue("{h} hours, {m} minutes, and {s} seconds", translation) == found


def test_a_term_may_become_an_acronym():
    assert in_a_catalogue("Universally unique identifier", "UUID") == ["truncated?"]


@pytest.mark.parametrize("end", [".", ":", ". 🎉"])
def test_a_paragraph_that_loses_its_end_and_its_mark_breaks_off(end):
    source = f"The same method also works for all the other kinds of file{end}"
    assert kinds(page(source, "La même méthode marche aussi pour tou")) == ["truncated"]
    assert kinds(page(source, "La même méthode marche aussi pour tous les autres fichiers")) == []


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        ("Une fois le fichier prêt,", "lance le programme.", []),
        ("Une fois le fichier pr", "", ["truncated"]),
    ],
)
def test_a_sentence_may_go_on_after_a_code_block(before, after, found):
    code = fenced("sh", "tool run")
    source = f"When the file is ready, you can start the program like this:\n\n{code}"
    report = page(source, f"{before}\n\n{code}\n\n{after}")
    assert [finding.kind for finding in report.findings] == found


def test_a_comma_before_code_does_not_hide_lost_sentences():
    code = fenced("sh", "tool run")
    source = (
        f"When the file is ready, save it. Never share it with anyone. Then start it:\n\n{code}"
    )
    assert kinds(page(source, f"Une fois le fichier prêt,\n\n{code}")) == ["truncated"]


@pytest.mark.parametrize(
    ("lost", "found"),
    [
        ("…in your terminal.", "missing?"),
        ("It prints the sum.", "missing"),
        ("macOS needs no set-up.", "missing"),
    ],
)
def test_the_few_words_that_end_a_sentence_after_code_may_move(lost, found):
    code = fenced("sh", "tool run")
    source = f"Type this command:\n\n{code}\n\n{lost}\n\n## Notes on speed"
    translation = f"Tapez cette commande :\n\n{code}\n\n## Sur la vitesse"
    assert kinds(page(source, translation)) == [found]
