"""The Markdown of MkDocs, Docusaurus, VitePress, Hugo and others. All cases are model-written."""

import pytest

from tests.scoring.samples import verdicts

EN = ("Keep a copy", "The command removes all of the saved files.")
TRANSLATED = {
    "es": ("Guarde una copia", "El comando elimina todos los archivos guardados."),
    "ko": ("사본을 보관하세요", "이 명령은 저장된 파일을 모두 삭제합니다."),
}
# A page, a piece of it that must stay, what a careless translation makes of it, and the fault.
PAGES = [
    ('!!! warning "TITLE"\n\n    TEXT\n\n    TEXT', "warning", "aviso", "directive"),
    ("???+ tip\n    TEXT", "tip", "consejo", "directive"),
    ('=== "TITLE"\n\n    ```py\n    x = 1\n    ```', "x = 1", "x = 2", "code"),
    ("//// tab | TITLE\n\n/// note\n\nTEXT\n\n///\n\n////", "note", "nota", "directive"),
    ("/// note\n\nTEXT\n\n///\n\n## TITLE", "\n///\n", "", "unclosed_fence"),
    (":::tip[TITLE]\n\nTEXT\n\n:::", "tip", "consejo", "directive"),
    ("::: details TITLE\nTEXT\n:::", "details", "detalles", "directive"),
    ("::: code-group\n```js [TITLE]\nlet a = 1\n```\n:::", "let a", "let b", "code"),
    ('::: {.callout-note title="TITLE"}\nTEXT\n:::', "-note", "-nota", "directive"),
    ("> [!NOTE]\n> TEXT", "NOTE", "NOTA", "template"),
    ('{{< notice kind="info" title="TITLE" >}}\nTEXT\n{{< /notice >}}', "info", "dato", "template"),
    ("{{% steps %}}\n\nTEXT\n\n{{% /steps %}}", "% steps", "% pasos", "template"),
    ('[TITLE]({{< ref "/docs/save" >}}): TEXT', "/save", "/guardar", "template"),
    ("{{< highlight go >}}\nsize := len(all)\n{{< /highlight >}}\n\nTEXT", "all", "todo", "code"),
    ("{% if beta %}TEXT{% endif %}", "endif", "finsi", "template"),
    ("TEXT\n\n{* ../src/app.py hl[3] *}", "[3]", "[4]", "template"),
    ('TEXT\n\n--8<-- "notes/save.md"', "save", "guardar", "code"),
    ("TEXT\n\n<<< @/snippets/save.js{2}", "save", "guardar", "code"),
    ("import Tabs from '@theme/Tabs';\n\nTEXT", "import", "importar", "missing"),
    (
        '<Tabs>\n<TabItem value="a" label="TITLE">\n\nTEXT\n\n</TabItem>\n</Tabs>',
        "<Tabs>",
        "<P>",
        "html",
    ),
    ("## TITLE {#keep}\n\nTEXT", " {#keep}", "", "target"),
    ("## TITLE {/* #keep */}\n\nTEXT", "#keep", "#copia", "target"),
    ("## TITLE {: #keep .wide }\n\nTEXT", "#keep", "#copia", "target"),
    ("![TITLE](a.png){ width=300 loading=lazy }\n\nTEXT", "a.png", "b.png", "link"),
    ('```py title="TITLE" hl_lines="2"\nx = 1  # TEXT\n```', '"2"', '"3"', "directive"),
    ("```ts:line-numbers {1}\n// TEXT\nlet a = 1\n```", "= 1", "= 2", "code"),
    ("```{r setup}\n# TEXT\nx <- 1\n```", "x <-", "y <-", "code"),
    ("```vue-html\n<p :id='a'>TEXT</p>\n```", ":id", ":ident", "code"),
    ("```html\n<p id='a'>TEXT</p>\n```", "</p>", "</b>", "code"),
    ("```mermaid\ngraph LR\n  A[TITLE] --> B[2]\n```", "2", "3", "code"),
    ('+++\ntitle = "TITLE"\nweight = 10\n+++\n\nTEXT', "10", "20", "front_matter"),
    ("---\nlayout: home\nhero:\n  text: TITLE\n---\n\nTEXT", "home", "inicio", "front_matter"),
    ("TEXT :py:func:`os.remove`", "remove", "borrar", "role"),
    ("TEXT `TITLE <https://a.org/b>`_", "/b", "/c", "link"),
    ("%(name)s: TEXT", "name", "nombre", "placeholder"),
    ("${first} ${last}: TEXT", "last", "apellido", "placeholder"),
]


def filled(page, words):
    return page.replace("TITLE", words[0]).replace("TEXT", words[1])


@pytest.mark.parametrize("target", TRANSLATED)
@pytest.mark.parametrize(("page", "old", "new", "kind"), PAGES)
def test_words_may_change_and_markers_may_not(target, page, old, new, kind):
    source = filled(page, EN)
    assert verdicts(source, filled(page, TRANSLATED[target]), target) == []
    broken = filled(page.replace(old, new, 1), TRANSLATED[target])
    assert verdicts(source, broken, target) == [kind]


def test_a_title_or_an_id_may_be_added():
    source = "## Backups\n\n::: tip\nSave your work.\n:::"
    assert verdicts(source, "## 백업 {#backups}\n\n::: tip 팁\n작업을 저장하세요.\n:::", "ko") == []


@pytest.mark.parametrize(
    ("heading", "address", "found"),
    [
        ("Größe ändern", "#größe-ändern", []),
        ("Größe ändern", "#groe-andern", []),
        ("Größe ändern", "#gr%C3%B6%C3%9Fe-%C3%A4ndern", []),
        ("Größe ändern {#change-the-size}", "#change-the-size", []),
        ("Größe ändern", "#change-the-size", ["anchor"]),
        ("Größe ändern", "#die-größe", ["link"]),
        ("Größe ändern", "#anfang", ["link"]),
    ],
)
def test_a_link_must_follow_its_heading(heading, address, found):
    source = "# The start\n\nSee [below](#change-the-size).\n\n## Change the size"
    assert verdicts(source, f"# Anfang\n\nSiehe [unten]({address}).\n\n## {heading}", "de") == found


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("https://a.org/en-US/docs", "https://a.org/es/docs", "link?"),
        ("https://en.wikipedia.org/wiki/Rain", "https://es.wikipedia.org/wiki/Lluvia", "link?"),
        ("https://a.org/help", "https://a.org/help?hl=es", "link?"),
        ("guide.md#saving", "guide.md#guardar", "link?"),
        ("https://a.org/help", "https://a.org/ayuda", "link"),
        ("https://a.org/help", "https://a.org/fr/help", "link"),
    ],
)
def test_a_localised_link_is_a_warning(old, new, found):
    assert verdicts(f"Read [this]({old}).", f"Lea [esto]({new}).", "es") == [found]


@pytest.mark.parametrize(
    ("source", "translation", "found"),
    [
        (
            "Use `[a, *rest]` or `(a, *rest)`.",
            "Use `[a, *resto]` o `(a, *resto)`.",
            ["inline_code?"] * 2,
        ),
        ("Give `n`, as in `f(n)`.", "Indíquelo como en `f(n)`.", ["inline_code?"]),
        ("Call `save()` first.", "Llame antes a `guardar()`.", ["inline_code"]),
        ("Set it to `auto` first.", "Póngalo antes en «auto».", ["inline_code?"]),
        ('Use an <abbr title="x">ORM</abbr>.', "Utilice un ORM.", ["html?"]),
        ("Use a cache.", "Utilice una <abbr>caché.", ["html"]),
        ("Use a cache.", "Utilice una [caché](https://a.org).", ["link?"]),
    ],
)
def test_inline_markup_that_may_be_deliberate(source, translation, found):
    assert verdicts(source, translation, "es") == found
