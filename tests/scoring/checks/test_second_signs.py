"""A difference that may be deliberate is a fault only with a second sign. Model-written.

A question mark after a kind means a warning.
"""

from dataclasses import replace

import pytest

from tests.scoring.checks.test_on_purpose import fenced, page, rules
from transjury_scoring.checks import check, check_string
from transjury_scoring.checks.habits import Habits

LONG_MESSAGE = "Something went wrong while we were trying to upload your picture"
BADGE = "[![build](https://ci.org/a.svg)](https://ci.org/a)"
OTHER_BADGE = "[![size](https://size.org/a.svg)](https://size.org/a)"


def kinds(report):
    return [one.kind + "?" * one.is_warning for one in report.faults_and_warnings]


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("width", "largeur", "inline_code?"),
        ("None", "Aucun", "inline_code"),
        ("only on weekdays", "en semaine seulement", "inline_code?"),
        ("width", "widths", "inline_code"),
        ("max_width", "largeur_max", "inline_code"),
        ("SVG", "svg", "inline_code?"),
        ("tool.toml", "~/conf/tool.toml", "inline_code?"),
        ("conf/tool.toml", "tool.toml", "inline_code?"),
        ("--size", "--size-limit", "inline_code"),
        ("draw(2)", "draw (2)", "inline_code?"),
        ('greet("hello")', 'greet("salut")', "inline_code?"),
        ('greet("hello")', 'saluer("salut")', "inline_code"),
        ("'ALL DONE'", "'TOUT EST FAIT'", "inline_code?"),
        ("'ALL_DONE'", "'TOUT_EST_FAIT'", "inline_code"),
        ("swap(left, right)", "swap(gauche, droite)", "inline_code?"),
        ("swap(left, right)", "changer(gauche, droite)", "inline_code"),
        ("shop.example.com", "magasin.exemple.fr", "inline_code?"),
    ],
)
def test_changed_inline_code(old, new, found):
    assert kinds(page(f"Write `{old}` there.", f"Écrivez `{new}` à cet endroit.")) == [found]


def test_a_translated_word_is_a_fault_if_the_code_of_the_page_uses_it():
    code = fenced("python", "draw(width=2)")
    report = page(f"Set `width` first.\n\n{code}", f"Réglez d'abord `largeur`.\n\n{code}")
    assert kinds(report) == ["inline_code"]


@pytest.mark.parametrize(("new", "found"), [("宽度", "inline_code?"), ("height", "inline_code")])
def test_a_word_in_the_sources_script_is_no_translation(new, found):
    assert kinds(check("Set `width` first.", f"请先设置 `{new}`。", rules("zh-cn"))) == [found]


@pytest.mark.parametrize(
    ("translation", "found"),
    [
        ("L'outil lit ses réglages au départ, puis leur fichier une fois par heure.", "?"),
        ("L'outil lit ses réglages au départ, puis  une fois par heure, sans faute.", ""),
        ("L'outil lit ses réglages au départ, puis `tool.toml une fois par heure.", ""),
        ("L'outil lit ses réglages dès le départ.", ""),
    ],
)
def test_a_lost_name_is_a_warning_if_it_may_be_described(translation, found):
    source = "The tool reads its settings at the start, and then `tool.toml` once in every hour."
    assert kinds(page(source, translation)) == [f"inline_code{found}"]


@pytest.mark.parametrize(("added", "found"), [("retrys", "inline_code"), ("pause", "inline_code?")])
def test_added_code_is_a_fault_if_it_nearly_repeats_a_name(added, found):
    report = page("Set `retry` and wait.", f"Réglez `retry`, puis `{added}`.")
    assert kinds(report) == [found]


def test_unlike_code_in_a_rewritten_passage_is_not_paired():
    report = page("Use `a_b` or `c_d` for it.", "Utilisez plutôt `x.y` ou bien `z.w` pour cela.")
    assert kinds(report) == ["inline_code?"] * 4


@pytest.mark.parametrize(
    ("name", "code", "found"),
    [
        ("js", "let fruits = 3;\nshow(fruits);", ["code?", "code?"]),
        ("js", "let fruits = 3;\nshow(apples);", ["code"]),
        ("js", "let applez = 3;\nshow(applez);", ["code", "code"]),
        ("js", "let apples = 3;\nmontrer(apples);", ["code"]),
        ("js", "let apples = 3\nshow(apples);", ["code?"]),
        ("{code-cell} js", "let fruits = 3;\nshow(fruits);", ["code", "code"]),
    ],
)
def test_an_example_may_rename_its_own_variable_everywhere(name, code, found):
    source = fenced(name, "let apples = 3;\nshow(apples);")
    assert kinds(page(source, fenced(name, code))) == found


@pytest.mark.parametrize(
    ("translation", "other", "found"),
    [
        ("Envoi de l'image échoué", "Essai échoué.", "truncated?"),
        ("Envoi de l'image échoué", "Essai réussi.", "truncated"),
        ("Envoi de l'image échoué ", "Essai échoué.", "truncated"),
        ("Un souci est surv", "Essai échoué.", "truncated"),
        ("Échoué", "Essai échoué.", "truncated"),
    ],
)
def test_a_terse_message_ends_as_another_message_does(translation, other, found):
    french = rules("fr")
    messages = [(LONG_MESSAGE, translation), ("It failed.", other)]
    french = replace(french, habits=Habits(messages, french.source, french.target))
    assert kinds(check_string(LONG_MESSAGE, translation, french)) == [found]


@pytest.mark.parametrize(
    ("source", "translation", "target", "found"),
    [
        ("{done}% is ready", "%{done} hazır durumda", "tr", []),
        ("{done} are ready", "%{done} hazır durumda", "tr", ["placeholder"]),
        ("Do not type { or } here.", "Ne tapez pas { ou } ici.", "fr", ["placeholder?"]),
        ("No { or } in {name}.", "Pas de { ou } dans {name}.", "fr", ["placeholder?"]),
        ("No { or } in {name}.", "Pas de { ou } dans le nom.", "fr", ["placeholder"]),
        ("No { or } in a name.", "Pas de { ou } dans {name}.", "fr", ["placeholder"]),
        ('Please <a href="%(url)s">log in</a>.', "Veuillez vous connecter.", "fr", ["html"]),
        ('Please <a href="/in">log in</a>.', "Veuillez <a>vous connecter</a>.", "fr", ["link"]),
        ("Your key for https://maps.org", "Votre clé pour Maps", "fr", ["link?"]),
        ("Your key for https://maps.org", "Votre clé personnelle", "fr", ["link"]),
        ("Type <code>yes</code> now.", "Tapez yes maintenant.", "fr", ["html?"]),
        ("Ask <host/>, if <host/> is up.", "Demandez à <host/>, s'il répond.", "fr", ["html?"]),
        ("A label, e.g. Room 12", "Un nom, p. ex. Salle 34", "fr", ["number?"]),
        ("http://example.com/data.csv", "http://exemple.fr/donnees.csv", "fr", ["link?"]),
        ("Save the picture", "儲存圖片", "zh", ["language?"]),
        ("Save the picture", "儲存圖片", "zh-cn", ["language"]),
        ("Russian", "Русский", "de", ["language?"]),
        ("Settings", "Настройка", "de", ["language"]),
    ],
)
def test_strings(source, translation, target, found):
    assert kinds(check_string(source, translation, rules(target))) == found


@pytest.mark.parametrize(
    ("source", "translation", "found"),
    [
        ("Read [this](https://tool.org/a).", "Lisez [ceci](https://tool.docs.net/a).", ["link?"]),
        ("Read [this](https://tool.org/a).", "Lisez [ceci](https://other.org/a).", ["link"]),
        ("Write to [a@b.org](mailto:a@b.org).", "Écrivez donc à a@b.org.", ["link?"]),
        ('Read <a href="https://a.org/b">this</a> now.', "Lisez ceci maintenant.", ["html"]),
        (f"{BADGE}\n{OTHER_BADGE}", BADGE, ["link?", "link?"]),
        (BADGE, "", ["missing?"]),
        ("It adds 1 until it is at `10`.", "Il compte ainsi jusqu'à 10.", ["inline_code?"]),
        ("- lint, unit tests, smoke tests", "- lint, unit tests, smoke tests", ["untranslated?"]),
        ("- lint and test the code", "- lint and test the code", ["untranslated"]),
        ("Call `stop` last.", "- Appelez `stop` à la fin.", ["list?"]),
        ("- Call `stop` last.", "Appelez `stop` à la fin.", ["list"]),
        (
            fenced("", "-> gives one row: {a, b}"),
            fenced("", "-> crée la ligne : {a, b}"),
            ["code?"],
        ),
        ("- Red pears", "- Poires rouges\n- Un guide en français existe aussi", ["added?"]),
        (
            fenced("js", "show(<b>No luck today</b>)"),
            fenced("js", "show(<b>Pas de chance du tout</b>)"),
            ["code?"],
        ),
        (
            "The name of it.",
            "Le nom sous lequel le module est connu des autres outils, et qui sert à le charger.",
            ["commentary?"],
        ),
    ],
)
def test_pages(source, translation, found):
    assert kinds(page(source, translation)) == found


def test_an_item_that_was_joined_to_its_neighbour_is_a_warning():
    source = "## Steps\n\n- Open the door of the shed with `key`.\n- `lock` too.\n\n## End"
    translation = "## Étapes\n\n- Ouvrez la porte de la remise avec `key` et `lock`.\n\n## Fin"
    report = page(source, translation)
    assert report.ok
    assert "missing?" in kinds(report)


@pytest.mark.parametrize(("is_moved", "found"), [(True, "shortened?"), (False, "shortened")])
def test_a_sentence_may_move_to_the_next_paragraph(is_moved, found):
    source = (
        "Start `one` first. It needs a long while to read all of the files that the folder holds, "
        "so please be patient.\n\nThen start `two` in a second window of the same machine."
    )
    moved = "Il lui faut longtemps pour lire tous les fichiers du dossier, soyez donc patient. "
    second = "Lancez ensuite `two` dans une autre fenêtre de la même machine."
    report = page(source, f"Lancez d'abord `one`.\n\n{moved * is_moved}{second}")
    assert kinds(report)[0] == found
    assert report.ok == is_moved


@pytest.mark.parametrize(("name", "found"), [("`pip`", "added?"), ("pip", "added")])
def test_a_last_paragraph_with_markup_may_be_the_translators_own(name, found):
    source = "## Start\n\n```sh\ntool run\n```"
    translation = f"## Début\n\n```sh\ntool run\n```\n\nChez nous, {name} suffit aussi."
    assert kinds(check(source, translation, rules("fr"))) == [found]


def test_two_sentences_joined_tersely_are_a_warning_in_a_page():
    source = (
        "The first line of the answer gives the number of letters that the server has sent to "
        "you. The second line of the answer gives the whole text that it has sent."
    )
    translation = (
        "La première ligne donne le nombre de lettres reçues du serveur et la seconde tout le "
        "texte qui a été reçu ainsi."
    )
    assert kinds(check(source, translation, rules("fr"))) == ["shortened"]
    assert kinds(page(source, translation)) == ["shortened?"]


@pytest.mark.parametrize(("start", "is_ok"), [("", True), ("## ", False)])
def test_a_part_may_get_another_layout_unless_it_loses_a_heading(start, is_ok):
    source = f"{start}Doors\n\n- Open the red door first.\n\nWait a little.\n\n1. Close it again."
    translation = (
        "- Les portes\n\nOuvrez d'abord la porte rouge.\n\n- Attendez un peu.\n\nRefermez."
    )
    assert page(source, translation).ok == is_ok


@pytest.mark.parametrize(("indent", "found"), [("    ", "untranslated?"), ("", "untranslated")])
def test_indented_text_may_be_the_output_of_a_program(indent, found):
    output = f"\n\n{indent}The file was not found, so nothing has been copied.\n"
    source = "If the folder that you have chosen is empty, the tool stops and prints this:"
    french = "Si le dossier que vous avez choisi est vide, l'outil s'arrête et affiche ceci :"
    assert kinds(page(source + output, french + output)) == [found]


def test_a_page_with_one_translated_line_is_not_called_a_copy():
    rest = "\n\nThe file was not found, so nothing has been copied to the folder that you chose."
    source = "It prints this:" + rest * 3
    [fault] = check(source, "Il affiche ceci :" + rest * 3, rules("fr")).findings
    assert fault.problem == "Little or nothing was translated"
    [fault] = check(source, source, rules("fr")).findings
    assert fault.problem == "Nothing was translated"


@pytest.mark.parametrize(
    ("translation", "found"),
    [
        ("Vous êtes {{GENDER:|prêt|prête}} pour {name}.", "placeholder?"),
        ("Vous êtes {{GENDER:|prêt|prête}} pour {nom}.", "placeholder"),
        ("Vous êtes {{ready}} pour {name}.", "placeholder"),
    ],
)
def test_a_language_may_add_a_choice_of_word_forms(translation, found):
    report = check_string("You are ready for {name}.", translation, rules("fr"))
    assert kinds(report) == [found]
