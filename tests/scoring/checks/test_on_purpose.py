"""What translators do on purpose is no fault, and its near neighbour still is. Model-written."""

import pytest

from transjury_scoring.checks import Rules, check, check_string
from transjury_scoring.documents.catalogues import gettext
from transjury_scoring.languages import language

OPENING = ("The tool reads a folder of pages.", "L'outil lit un dossier de pages.")
CLOSING = ("Then it writes a short report.", "Ensuite, il écrit un court rapport.")
FILES = "You have {{ n }} file waiting.|You have {{ n }} files waiting."


def rules(target):
    return Rules(language("en"), language(target))


def in_a_string(source, translation, target="fr", plural_sources=()):
    report = check_string(source, translation, rules(target), plural_sources)
    return [finding.kind for finding in report.findings]


def page(source, translation, target="fr"):
    sides = zip(OPENING, (source, translation), CLOSING, strict=True)
    return check(*["\n\n".join(filter(None, side)) for side in sides], rules(target))


def in_a_page(source, translation):
    return [finding.kind for finding in page(source, translation).findings]


def fenced(name, code):
    return f"```{name}\n{code}\n```"


@pytest.mark.parametrize(
    ("source", "translation", "target"),
    [
        ("Copied %d files.", "%Id پرونده رونوشت شد.", "fa"),
        ("Bad byte %02X was found.", "Octet %02x incorrect trouvé.", "fr"),
        ("The key has %u bits.", "Klíč je %ubitový.", "cs"),
        ("Runs every %gs.", "Tourne toutes les %g s.", "fr"),
        ("%a %b %e %H:%M", "%A %d %B, %H:%M", "fr"),
        (FILES, "{{ n }} 個のファイルが待機しています。", "ja"),
        (FILES, "Ждёт {{ n }} файл.|Ждут {{ n }} файла.|Ждут {{ n }} файлов.", "ru"),
        ("{n} new items", "{n} новая запись|{n} новые записи|{n} новых записей", "ru"),
        ("Press <b>Save</b> now.", "Appuyez sur Enregistrer.", "fr"),
        ("Give a `width` in pixels.", "Donnez une `largeur` en pixels.", "fr"),
        ("Add an `<icon/>` tag.", "Ajoutez une balise « <icon/> ».", "fr"),
        ("Pass a :class:`io.Stream` to it.", "Passez-lui un io.Stream.", "fr"),
        ("See `pears`_ or `plums`_.", "Voir `pears`_ ou `plums`_.", "fr"),
        (
            "Enter a site, e.g. http://shop.com/news",
            "Un site, p. ex. http://magasin.fr/infos",
            "fr",
        ),
        ("Add the country code (e.g. +1).", "Ajoutez l'indicatif du pays (p. ex. +33).", "fr"),
        ("first_weekday:0", "first_weekday:1", "fr"),
        ("At most 20,000 rows.", "Не больш за 20 тыс. радкоў.", "be"),
        ("You have now been signed out of it.", "登出成功", "zh-cn"),
        ("Apache Software License, version 2.0", "Apache Software License, version 2.0", "ja"),
        ("Open Standard for Maps and Charts", "Open Standard for Maps and Charts", "ru"),
        ("text, start, length [, fill]", "text, start, length [, fill]", "ja"),
        ("The file could not be opened.", "The file could not be opened.", "en-gb"),
        ("Write to us: %s", "Écrivez-nous : %s\nErreurs de traduction : <a@b.fr>", "fr"),
        ("Translators that are retired", "지원이 끝난 번역기 목록입니다. 확인하세요.", "ko"),
        ("th", " ", "sw"),
        ("We could not find that one.", "На жаль, ми не знайшли ваш запит.", "uk"),
    ],
)
def test_a_string_that_may_be_right_has_no_fault(source, translation, target):
    assert in_a_string(source, translation, target) == []


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        (FILES, "{{ n }} fichier vous attend.|{{ m }} fichiers vous attendent.", "placeholder"),
        ("Press <b>Save</b> now.", "Appuyez sur <b>Enregistrer.", "html"),
        ("Give a ``width`` in pixels.", "Donnez une ``with`` en pixels.", "inline_code"),
        ("Give `max_width` in pixels.", "Donnez `largeur_max` en pixels.", "inline_code"),
        ("Pass a :class:`io.Stream` to it.", "Passez-lui un flux de données.", "role"),
        ("Open http://shop.com/news now.", "Ouvrez http://shop.com/infos maintenant.", "link"),
        ("Set a limit (e.g. 50).", "Fixez une limite (p. ex. 500).", "number"),
        ("You have now been signed out of the shop.", "Vous êtes de la", "truncated"),
        ("The file could not be opened.", "The file could not be opened.", "untranslated"),
        (
            "In ``x = 'a'``, ``'a'`` is text.",
            "Dans ``x = 'a'``, ``a`` est du texte.",
            "inline_code",
        ),
        ("Open the file", " ", "empty"),
    ],
)
def test_a_near_neighbour_in_a_string_is_a_fault(source, translation, kind):
    assert in_a_string(source, translation) == [kind]


def test_a_plural_form_for_nothing_may_drop_all_its_placeholders():
    forms = ["%(count)s %(thing)s was saved.", "%(count)s %(thing)s were saved."]
    assert in_a_string(forms[0], "لم يتم حفظ أي شيء.", "ar", forms) == []
    assert in_a_string(forms[1], "تم حفظ %(count)s.", "ar", forms) == ["placeholder"]


@pytest.mark.parametrize(("last_form_if", "forms"), [("n % 1 != 0", 2), ("n == 5", 3)])
def test_an_empty_plural_form_counts_only_if_a_whole_number_has_it(last_form_if, forms):
    header = f"Plural-Forms: nplurals=3; plural=(n == 1 ? 0 : {last_form_if} ? 2 : 1);\\n"
    unit = 'msgid "day"\nmsgid_plural "days"\nmsgstr[0] "den"\nmsgstr[1] "dny"\nmsgstr[2] ""\n'
    catalogue = gettext.read(f'msgid ""\nmsgstr "{header}"\n\n{unit}'.encode())
    assert len(catalogue.messages) == forms


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Read [the guide](./guide/a.md).", "Lisez [le guide](../../guide/a.md)."),
        ("Read [this](http://www.a.org/b).", "Lisez [ceci](https://a.org/b)."),
        ("English | [日本語](ja.md)", "[English](../a.md) | Français | [中文](zh.md)"),
        ("Read [this](https://a.org/en/b#use).", "Lisez [ceci](https://a.org/b#usage)."),
        ("", "[English](README.md)"),
        ("It returns `None` here.", "Ici, elle renvoie None."),
        ("Click `Save all files` now.", "Cliquez sur `Tout enregistrer`."),
        ("Run `tool add <name>` now.", "Lancez `tool add <nom>`."),
        ("Run `tool --lang en` now.", "Lancez `tool --lang fr`."),
        ("It stops with `exit` or with a break.", "Il s'arrête avec `break` ou en sortant."),
        ("Call `save()` at the end.", "Appelez `save` à la fin."),
        ("Call `add(a, b)` at the end.", "Appelez `add(a,b)` à la fin."),
        (fenced("markdown", "**Owner:** nobody"), fenced("markdown", "**Responsable :** personne")),
        ("Pay $5 for each seat, or $9.", "Payez 5 $ par place, ou 9 $."),
        ("Costs run to $2–4M a year.", "Les coûts vont de 2 millions à 4 millions par an."),
        ("It prints the <name> of it.", "Il en affiche le <nom>."),
        ("Say: failed because {reason}.", "Dites : échec car {raison}."),
        (fenced("bash", "tool login <your key>"), fenced("bash", "tool login <votre clé>")),
        (fenced("ts", "GET /a/:id  # Read one"), fenced("ts", "GET /a/:id  # En lire un")),
        (fenced("", "run(1)\nAll checks passed"), fenced("", "run(1)\nTout est bon")),
        (fenced("json", '{"locale": "en"}'), fenced("json", '{"locale": "fr-CA"}')),
        (fenced("py", 'f(mode="Ask me first")'), fenced("py", 'f(mode="Demande-moi")')),
        (fenced("sh", "ls -l"), fenced("bash", "ls -l")),
        (fenced("sh", "$ ls -l\n$ pwd"), fenced("sh", "ls -l\npwd")),
        ("## macOS (launchd)", "## macOS (launchd)"),
        ("[![the state of the build](a.svg)](b)", "[![the state of the build](a.svg)](b)"),
        (fenced("python", "f(\n    a=1,\n)"), fenced("python", "f(a=1)")),
        (fenced("python", "x = (1, 2,)"), fenced("python", "x = (1, 2)")),
        (
            fenced("python", "def f(a: int):\n    return a"),
            fenced("python", "def f(a: int): return a"),
        ),
    ],
)
def test_a_page_that_may_be_right_has_no_fault(source, translation):
    assert in_a_page(source, translation) == []


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        ("Read [the guide](./guide/a.md).", "Lisez [le guide](./manuel/a.md).", "link"),
        ("It returns `None` here.", "Ici, elle renvoie `None.", "inline_code"),
        ("Run `tool add <name>` now.", "Lancez `tool ajouter <nom>`.", "inline_code"),
        ("Call `save(path)` at the end.", "Appelez `save` à la fin.", "inline_code"),
        (fenced("bash", "pip install tool"), fenced("bash", "pip installer tool"), "code"),
        (fenced("", "run(1)\nAll checks passed"), fenced("", "lancer(1)\nTout est bon"), "code"),
        (fenced("python", "x = (1,)"), fenced("python", "x = (1)"), "code"),
        (fenced("python", "if a:\n    b()\n    c()"), fenced("python", "if a: b()\nc()"), "code"),
    ],
)
def test_a_near_neighbour_in_a_page_is_a_fault(source, translation, kind):
    assert in_a_page(source, translation) == [kind]


def test_an_editors_notice_is_a_warning_and_a_models_remark_is_a_fault():
    source = "\n\n".join([OPENING[0], CLOSING[0]])
    translation = "\n\n".join([OPENING[1], CLOSING[1]])
    notice = "Cette traduction est automatique. [Corrigez-la](https://a.org/edit)."
    assert check(source, f"{translation}\n\n{notice}", rules("fr")).ok
    assert not check(source, f"{translation}\n\nVoici la traduction.", rules("fr")).ok


def test_a_part_that_follows_an_older_source_is_one_fault():
    source = (
        "- Install the `alpha` package first.\n- Start `beta` in a second window.\n\n"
        "| Name | Size |\n|---|---|\n| `gamma` | 12 |\n\nNever stop `delta` by hand."
    )
    translation = "1. Ouvrez `one`.\n2. Fermez `two`.\n\n### Ancienne méthode\n\n- Voir `three`."
    (finding,) = page(source, translation).findings
    assert finding.problem.startswith("This part does not follow its source")
    assert (finding.line, finding.source_line) == (3, 3)


def test_wholly_other_code_is_one_fault():
    source = "\n".join(f"alpha{n} = beta{n}({n})" for n in range(6))
    translation = "\n".join(f"gamma{n}.delta{n}()" for n in range(6))
    assert in_a_page(fenced("python", source), fenced("python", translation)) == ["code"]


def test_a_lost_section_is_marked_at_its_own_heading():
    english = "## Step {0}\n\nOpen door {0} and walk through it.\n\nThen close the door again."
    french = "## Étape {0}\n\nOuvrez la porte {0} et passez-la.\n\nPuis refermez la porte."
    source = "\n\n".join(english.format(number) for number in (21, 22, 23, 24))
    translation = "\n\n".join(french.format(number) for number in (21, 23, 24))
    (finding,) = check(source, translation, rules("fr")).findings
    assert (finding.kind, finding.expected) == ("missing", "## Step 22")


@pytest.mark.parametrize(("heading", "kinds"), [("Overview", ["untranslated"]), ("Pages", [])])
def test_a_heading_left_as_it_was_is_a_warning_unless_the_text_has_its_words(heading, kinds):
    report = page(f"## {heading}", f"## {heading}")
    assert report.ok
    assert [warning.kind for warning in report.warnings] == kinds


def test_front_matter_that_is_named_as_a_title_may_be_translated():
    source = f"---\nmenuTitle: FAQ\n---\n\n{OPENING[0]}"
    translation = f"---\nmenuTitle: Questions\n---\n\n{OPENING[1]}"
    assert check(source, translation, rules("fr")).ok


def test_a_short_lost_sentence_is_a_warning():
    source = (
        "The server keeps every message on its disk until each of the readers has confirmed that "
        "it has arrived, and only then frees the space for others. It never sleeps at night."
    )
    translation = (
        "Le serveur garde chaque message sur son disque jusqu'à ce que tous les lecteurs aient "
        "confirmé son arrivée, et libère alors la place."
    )
    report = page(source, translation)
    assert [finding.kind for finding in report.faults_and_warnings] == ["shortened"]


@pytest.mark.parametrize(("ending", "kinds"), [(".", ["missing"]), (", ainsi :", [])])
def test_a_lost_lead_in_is_told_from_one_that_was_joined(ending, kinds):
    code = fenced("sh", "tool --quiet")
    source = f"The tool can also run without printing anything at all.\n\nExample:\n\n{code}"
    translation = f"L'outil peut aussi tourner sans rien afficher du tout{ending}\n\n{code}"
    report = page(source, translation)
    assert report.ok
    assert [warning.kind for warning in report.warnings] == kinds


def test_a_short_sentence_that_names_a_language_is_no_menu():
    source = "You can also read the [Chinese](zh.md) version.\n\nThe tool reads a folder."
    assert check(
        source, "另有[中文](zh.md)版本可供阅读。\n\n该工具读取一个文件夹。", rules("zh-cn")
    ).ok
