import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transjury_scoring.documents.catalogues import (
    CatalogueError,
    gettext,
    json_strings,
    paired,
    xliff,
)

PO = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Language: pl\n"
"Plural-Forms: nplurals=3; plural=n;\n"

#. A verb
#: app.c:1
msgctxt "menu"
msgid "Open"
msgstr ""
"Otwó"
"rz"

#, fuzzy
#| msgid "Shut"
msgid "Close"
msgstr "Zamknij"
msgid "One file"
msgid_plural "%d files"
msgstr[0] "Jeden plik"
msgstr[1] "%d pliki"

#~ msgid "Old"
#~ msgstr "Stary"
"""
XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="app" source-language="en" target-language="fr"><body>
<trans-unit id="a"><source>Hi <g id="1">you</g><ph id="2">&lt;br&gt;</ph></source>
<target><mrk mtype="seg">Salut</mrk><!-- no --> <g id="1">toi</g></target><note>Warm</note>
<alt-trans><target>Ho</target></alt-trans></trans-unit>
<group translate="no"><trans-unit id="b"><source>ACME</source></trans-unit></group>
<trans-unit id="c"><source>New</source><target state="new">New</target></trans-unit>
<group restype="x-gettext-plurals">
<trans-unit id="d[0]"><source>A cat</source><target>Un chat</target></trans-unit>
<trans-unit id="d[1]"><source>%d cats</source><target><![CDATA[%d chats]]></target></trans-unit>
</group></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0"
srcLang="en" trgLang="fr"><file id="f"><unit id="a"><notes><note>Warm</note></notes>
<segment><source>Hi <ph id="1"/></source>
<target>Salut <pc id="2">toi</pc></target></segment><ignorable><source> </source></ignorable>
<segment><source>Bye</source></segment></unit></file></xliff>"""


def seen(messages):
    return [(one.source, one.translation, one.line) for one in messages]


def read_json(strings):
    return json_strings.read(json.dumps(strings, indent=1).encode())


@pytest.mark.parametrize(
    "data",
    [
        PO.encode(),
        PO.replace("\n", "\r\n", 12).encode(),
        PO.replace("\n", "\r\n").encode("utf-8-sig"),
        PO.replace("UTF-8", "ISO-8859-2").encode("iso-8859-2"),
    ],
)
def test_gettext(data):
    catalogue = gettext.read(data)
    assert catalogue.target_language == "pl"
    assert seen(catalogue.messages) == [
        ("Open", "Otwórz", 11),
        ("Close", None, 18),
        ("One file", "Jeden plik", 21),
        ("%d files", "%d pliki", 22),
        ("%d files", "", 22),
    ]
    first, *_, last = catalogue.messages
    assert (first.context, first.source_line, first.last_line) == ("menu\nA verb", 10, 13)
    assert last.plural_sources == ("One file", "%d files")


def test_xliff_1():
    catalogue = xliff.read(XLIFF_1.encode())
    assert (catalogue.source_language, catalogue.target_language) == ("en", "fr")
    assert seen(catalogue.messages) == [
        ('Hi <g id="1">you</g><ph id="2"/>', 'Salut <g id="1">toi</g>', 4),
        ("New", None, 7),
        ("A cat", "Un chat", 9),
        ("%d cats", "%d chats", 10),
    ]
    assert catalogue.messages[0].context == "Warm"
    assert catalogue.messages[2].plural_sources == ("A cat", "%d cats")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xliff_2(encoding):
    catalogue = xliff.read(XLIFF_2.encode(encoding))
    assert seen(catalogue.messages) == [
        ('Hi <ph id="1"/>', 'Salut <pc id="2">toi</pc>', 4),
        ("Bye", None, 5),
    ]
    assert (catalogue.target_language, catalogue.messages[0].context) == ("fr", "Warm")


def test_an_entity_cannot_bring_in_another_file(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    start = f'<!DOCTYPE xliff [<!ENTITY a SYSTEM "{other.as_uri()}">]>'
    with pytest.raises(CatalogueError, match="entities"):
        xliff.read((start + XLIFF_2.replace("Bye", "&a;")).encode())


def test_entities_are_not_multiplied():
    levels = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
    start = f'<!DOCTYPE xliff [<!ENTITY a0 "ha">{levels}]>'
    with pytest.raises(CatalogueError, match="entit"):
        xliff.read((start + XLIFF_2.replace("Bye", "&a9;")).encode())


@pytest.mark.parametrize(
    ("reader", "text", "said", "line"),
    [
        (gettext, 'msgid "a"\nmsgstr "b"\n<<<<<<< HEAD\n', "not valid gettext", 3),
        (gettext, 'msgid "a"\nmsgstr "b"\n\nmsgid "c"\n', "gettext", 4),
        (gettext, 'msgid "a"\nmsgstr "b\n', "not valid gettext", 2),
        (xliff, "<xliff>\n<file></xliff>", "not valid XML", 2),
        (xliff, "<xliff>" + "<g>" * 5000, "not valid XML", 1),
        (xliff, "<resources/>", "not XLIFF", 1),
        (json_strings, '{\n"a": "b",\n"c"}', "not valid JSON", 3),
        (json_strings, "[" * 60 + "]" * 60, "nested", 1),
        (json_strings, "[" * 100_000, "nested", 1),
    ],
    ids=range(9),
)
def test_damage_is_named(reader, text, said, line):
    with pytest.raises(CatalogueError, match=said) as caught:
        reader.read(text.encode())
    assert caught.value.line == line


@pytest.mark.parametrize(
    "strings",
    [
        {"hi": {"message": "Hi", "description": "Warm", "placeholders": {"a": {"content": "$1"}}}},
        {"@@locale": "en", "hi": "Hi", "@hi": {"description": "Warm"}, "size": 3, "none": None},
    ],
)
def test_notes_in_json_are_not_strings(strings):
    [message] = read_json(strings).messages
    assert (message.key, message.translation, message.context) == ("hi", "Hi", "hi\nWarm")


@pytest.mark.parametrize(
    ("language", "forms", "lacking"),
    [
        ("ja", ["other"], []),
        ("fr", ["one", "other"], []),
        ("fr", ["other"], ["one"]),
        ("ru", ["one", "other"], ["few", "many"]),
    ],
)
def test_a_plural_needs_the_forms_of_its_language(language, forms, lacking):
    sources = read_json({"cat_one": "A cat", "cat_other": "{{count}} cats"})
    messages = paired(sources, read_json({f"cat_{form}": "x" for form in forms}), language)
    assert [one.form for one in messages if one.translation is None] == lacking
    assert {one.plural_sources for one in messages} == {("A cat", "{{count}} cats")}


TEXTS = st.text('a"\\:,{}[]\né', min_size=1, max_size=5)
VALUES = st.recursive(TEXTS, lambda one: st.lists(one) | st.dictionaries(TEXTS, one), max_leaves=9)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(TEXTS, VALUES, max_size=3))
def test_each_json_string_is_on_its_line(strings):
    lines = json.dumps(strings, indent=1).split("\n")
    for message in read_json(strings).messages:
        assert lines[message.line - 1].rstrip(",").endswith(json.dumps(message.translation))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([(gettext, PO), (xliff, XLIFF_1), (xliff, XLIFF_2)]), st.data())
def test_a_file_with_a_piece_cut_out_is_read_or_refused(sample, data):
    reader, text = sample
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 40))
    try:
        lines = [one.line for one in reader.read((text[:start] + text[end:]).encode()).messages]
    except CatalogueError as error:
        lines = [error.line]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)
