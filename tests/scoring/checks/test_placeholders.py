"""Strings of catalogues. All of them are model-written."""

import pytest

from transjury_scoring.checks import Rules, check_string
from transjury_scoring.languages import language

FILES = "{n, plural, one {{name} has one file} other {{name} has # files}}"
GUEST = "{who, select, female {Invite her} other {Invite them}}"


def kinds(source, translation, target="fr", plural_sources=()):
    rules = Rules(language("en"), language(target))
    return [one.kind for one in check_string(source, translation, rules, plural_sources).findings]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Saved %s today.", "Enregistré aujourd'hui."),
        ("Saved %s today.", "% s enregistré aujourd'hui."),
        ("Saved today.", "%s enregistré aujourd'hui."),
        ("Moved %d rows to %s.", "Vers %s, %d lignes déplacées."),
        ("Moved %1$d rows.", "%1$s lignes déplacées."),
        ("Welcome, %(name)s!", "Bienvenue, %(nom)s !"),
        ("Welcome, %(name)s!", "Bienvenue, %(name) !"),
        ("Welcome, %@!", "Bienvenue !"),
        ("Welcome, %{name}!", "Bienvenue, {name} !"),
        ("Welcome, {{name}}!", "Bienvenue, {name} !"),
        ("Welcome, {name}!", "Bienvenue, ｛name｝ !"),
        ("Page {} of {}", "Page {} en tout"),
        ("Page %1 of %2", "Page %1 en tout"),
        ("Open $t(menu.file) now", "Ouvrez $t(menu.fichier)"),
        (FILES, "{n, plural, un {{name} a un fichier} other {{name} a # fichiers}}"),
        (FILES, "{n, plural, one {{name} a un fichier} other {{name} a des fichiers}}"),
        (FILES, "{n, plural, one {Il a un fichier} other {{name} a # fichiers}}"),
        (FILES, "{n, plural, one {{name} a un fichier} other {{name} a # fichiers}"),
        (FILES, "{n, plural, one {{name} a un fichier} many {{name} a # fichiers}}"),
        (FILES, "{name} a des fichiers"),
        (FILES, "Il a {n} fichier(s)"),
        (FILES, "{name} a {n} {n, pluriel, un {seul fichier} autre {gros fichiers}}"),
        ("{a} files", "{a} {n, plural, one {fichier} other {fichiers}}"),
        (GUEST, "{who, select, femme {Invitez-la} other {Invitez-les}}"),
    ],
)
def test_a_broken_placeholder_is_one_fault(source, translation):
    assert kinds(source, translation) == ["placeholder"]


@pytest.mark.parametrize(
    ("source", "translation", "target"),
    [
        ("Moved %d rows to %s.", "Vers %2$s, %1$d lignes déplacées.", "fr"),
        ("{a} follows {b}", "{b}を{a}がフォロー", "ja"),
        ("Page {} of {}", "共 {1} 页，第 {0} 页", "zh-cn"),
        ("Hello {{name}}", "Hallo {{ name }}", "de"),
        ("A 5% rise is safe", "Ein 5%iger Anstieg ist sicher", "de"),
        ("Save 20% today", "Bugün %20 tasarruf edin", "tr"),
        ("Usage: copy <file>", "Utilisation : copy <fichier>", "fr"),
        ("No page has the key %(key)r.", "Aucune page n'a la clé « %(key)s ».", "fr"),
        (FILES, "{name}有{n}个文件", "zh-cn"),
        ("Files: {n}", "{n, plural, one {# plik} few {# pliki} other {# plików}}", "pl"),
        ("# of rows", "Nombre de lignes", "fr"),
        (FILES, "{n, plural, other {{name}のファイルは#個です}}", "ja"),
        (
            FILES,
            "{n, plural, one {{name} ma plik} few {{name} ma # pliki} other {{name} ma # plików}}",
            "pl",
        ),
    ],
)
def test_what_a_translator_may_do(source, translation, target):
    assert kinds(source, translation, target) == []


def test_a_form_of_a_plural_may_drop_or_gain_only_the_count():
    forms = ("One file in {folder}", "{count} files in {folder}")
    assert kinds(forms[1], "ملفان في {folder}", "ar", forms) == []
    assert kinds(forms[0], "{count} файл в {folder}", "ru", forms) == []
    assert kinds(forms[1], "{count} файлов в папке", "ru", forms) == ["placeholder"]


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        ("Read <link>the guide</link>.", "Lisez <lien>le guide</lien>.", "html"),
        ('Press <x id="1"/> now.', 'Appuyez sur <x id="2"/>.', "html"),
        ("Call :func:`open` first.", "Appelez d'abord :func:`ouvrir`.", "role"),
        ("It returns ``None``.", "Elle renvoie ``Aucun``.", "inline_code"),
        ("Set it to ``false``.", "Mettez-le à ``faux``.", "inline_code"),
        ("It returns ``NO_DATA``.", "Elle renvoie ``SANS_DONNEES``.", "inline_code"),
        ("%s is locked.", "", "empty"),
    ],
)
def test_other_markup_in_a_string(source, translation, kind):
    assert set(kinds(source, translation)) == {kind}
