"""Reading gettext's .po and .pot files."""

import re
from typing import TYPE_CHECKING

from transjury_scoring.documents.catalogues.messages import Catalogue, CatalogueError, Message
from transjury_scoring.text import excerpt, with_plain_line_ends

if TYPE_CHECKING:
    from translate.storage.pypo import pounit

_MOST_PLURAL_FORMS = 6
_NUMBERS_TRIED = 200
_KEYWORD = re.compile(rb"msgid_plural|msgid|msgstr(?:\[\d+\])?")
_CHARSET = re.compile(rb'(?P<start>"Content-Type: ?text/plain; ?charset= ?)(?P<name>[\w-]+)')
_Places = dict[str, tuple[int, int]]  # each keyword's first and last line


def read(data: bytes) -> Catalogue:
    """Return the file's messages. Obsolete ones are left out, and fuzzy ones are untranslated."""
    from translate.storage import poparser, pypo

    try:
        data = _as_utf8(data)
        file = pypo.pofile.parsestring(data)  # type: ignore[no-untyped-call]
    except poparser.PoParseError as error:
        problem = f"not valid gettext: {excerpt(str(error), 160)}"
        raise CatalogueError(problem, error.parse_state.lineno) from None
    except UnicodeError:
        raise CatalogueError("not in the charset that its header names; save it as UTF-8") from None
    except (ValueError, LookupError) as error:
        raise CatalogueError(f"not valid gettext: {excerpt(str(error))}") from None
    lines, _ = pypo.splitlines(data)
    _refuse_if_cut_off(lines)
    declared_forms, formula = file.getheaderplural()
    form_count = 0
    if declared_forms and declared_forms.strip().isdecimal():
        form_count = min(int(declared_forms[:9]), _MOST_PLURAL_FORMS)
    unused = _unused_forms(formula or "", form_count)
    messages = []
    for unit in file.units:
        if unit.isobsolete():
            continue
        if unit.source:
            messages += _messages(unit, _places(lines, unit.line_number or 1), form_count)
    messages = [one for one in messages if one.translation != "" or one.form not in unused]
    header = file.parseheader()
    return Catalogue(messages, header.get("X-Source-Language", ""), header.get("Language", ""))


def _unused_forms(formula: str, form_count: int) -> set[str]:
    """Return the plural forms that no whole number has. Some tools add one for fractions."""
    import gettext

    try:
        form_of = gettext.c2py(formula.strip(" ;"))
        used = {form_of(number) for number in (*range(_NUMBERS_TRIED), 1_000_000)}
    except (ValueError, SyntaxError, ZeroDivisionError):
        return set()
    return {str(form) for form in range(form_count) if form not in used}


def _as_utf8(data: bytes) -> bytes:
    """Return the file in UTF-8, with plain line ends.

    The toolkit does not apply the header's charset, and it misreads mixed line ends.
    """
    header = _CHARSET.search(data)
    charset = "utf-8"
    if header and header["name"] != b"CHARSET":  # a template leaves this word in
        charset = header["name"].decode()
    text = with_plain_line_ends(data.decode(charset))
    return _CHARSET.sub(rb"\g<start>utf-8", text.encode(), count=1)


def _refuse_if_cut_off(lines: list[bytes]) -> None:
    """Refuse a file that ends before its last msgstr. The toolkit would drop that unit."""
    for number in range(len(lines), 0, -1):
        line = lines[number - 1].strip()
        if line.startswith(b"msgstr"):
            return
        if line.startswith(b"msg"):
            raise CatalogueError("not valid gettext: a msgid has no msgstr", number)


def _places(lines: list[bytes], start: int) -> _Places:
    """Return the lines of each keyword of the unit that starts on line `start`."""
    places: _Places = {}
    keyword = ""
    for number in range(start, len(lines) + 1):
        line = lines[number - 1].strip()
        if not line:
            continue
        found = _KEYWORD.match(line)
        if line.startswith(b'"'):
            if keyword:
                places[keyword] = (places[keyword][0], number)
        elif keyword.startswith("msgstr") and not line.startswith(b"msgstr"):
            break
        elif found:
            keyword = found[0].decode()
            places[keyword] = (number, number)
    return places


def _messages(unit: "pounit", places: _Places, form_count: int) -> list[Message]:
    """Return a unit's message, or one for each form of its plural."""
    if not any(keyword.startswith("msgstr") for keyword in places):
        raise CatalogueError("not valid gettext: a msgid has no msgstr", unit.line_number or 1)
    is_plural = bool(unit.hasplural())  # type: ignore[no-untyped-call]
    sources = _strings(unit.source)
    translations = _strings(unit.target)
    # A program shows an empty form as it is, unless the whole message is untranslated.
    is_shipped = any(translations) and not unit.isfuzzy()  # type: ignore[no-untyped-call]
    if is_plural:
        translations += [""] * (form_count - len(translations))
    context = unit.getcontext()  # type: ignore[no-untyped-call]
    notes = unit.getnotes("developer")
    messages = []
    for index, translation in enumerate(translations):
        # A language with one form, such as Japanese, translates the plural.
        is_singular = not is_plural or (index == 0 and len(translations) > 1)
        keyword = f"msgstr[{index}]" if is_plural else "msgstr"
        line, last_line = places.get(keyword) or max(places.values())
        source_place = places.get("msgid" if is_singular else "msgid_plural", (line, line))
        message = Message(
            key=f"{context}|{sources[0]}" if context else sources[0],
            form=str(index) if is_plural else "",
            source=sources[0] if is_singular else sources[-1],
            translation=translation if is_shipped else None,
            line=line,
            last_line=last_line,
            source_line=source_place[0],
            context=f"{context}\n{notes}".strip(),
            plural_sources=tuple(sources) if is_plural else (),
        )
        messages.append(message)
    return messages


def _strings(text: str) -> list[str]:
    """Return the forms of a text. The toolkit gives a plural as a string with `strings`."""
    return [str(form) for form in getattr(text, "strings", [text])]
