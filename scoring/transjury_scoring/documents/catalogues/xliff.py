"""Reading XLIFF 1.2 and 2.0."""

from dataclasses import replace
from typing import Any

from transjury_scoring.documents.catalogues.messages import Catalogue, CatalogueError, Message
from transjury_scoring.text import excerpt

Element = Any  # of lxml, which has no type annotations

_MARKERS = ("mrk", "sm", "em")  # a translation tool's own marks, which no reader sees
_AROUND_TEXT = ("g", "pc")  # any other inline element holds the program's own code
_NOT_STARTED = ("new", "needs-translation", "initial")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def read(data: bytes) -> Catalogue:
    """Return the file's messages. An inline element becomes a tag with its name and id."""
    root = _parsed(data)
    if root.get("version", "").startswith("2") or ":2." in root.tag:
        languages = (root.get("srcLang", ""), root.get("trgLang", ""))
        return Catalogue(_version_2_messages(root), *languages)
    files = root.findall("{*}file")
    pairs = {(file.get("source-language", ""), file.get("target-language", "")) for file in files}
    targets = sorted({target for _, target in pairs if target})
    if len(targets) > 1:
        names = excerpt(", ".join(targets))
        raise CatalogueError(f"it has several target languages ({names}); save a file for each")
    languages = max(pairs, key=lambda pair: pair[::-1], default=("", ""))
    return Catalogue(_version_1_messages(root), *languages)


def _parsed(data: bytes) -> Element:
    """Return the root element. The parser expands no entity, and opens no file or address."""
    from lxml import etree
    from translate.misc.xml_helpers import parse_xml

    try:
        root = parse_xml(data, strip_cdata=True, collect_ids=False)
    except etree.XMLSyntaxError as error:
        problem = f"not valid XML: {excerpt(error.msg, 160)}"
        raise CatalogueError(problem, error.lineno or 1) from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (declarations.entities() or list(root.iter(etree.Entity))):
        raise CatalogueError("it defines or uses XML entities, which are not safe to read")
    if _name(root) != "xliff":
        raise CatalogueError(f"not XLIFF: its first element is <{excerpt(_name(root))}>")
    return root


def _version_1_messages(root: Element) -> list[Message]:
    from translate.storage.xliff import Xliff1Unit

    messages = []
    plurals: dict[Element, list[Message]] = {}
    for element in root.iter("{*}trans-unit"):
        if _is_left_alone(element) or element.get("restype") == "x-gettext-domain-header":
            continue
        unit = _toolkit_unit(Xliff1Unit, element)
        hints = [element.get("resname"), unit.getnotes()]
        for context in element.iterfind("{*}context-group/{*}context"):
            if context.get("context-type") not in ("sourcefile", "linenumber"):
                hints.append(context.text)
        message = _message(element, element.get("id", ""), hints)
        group = element.getparent()
        if group.get("restype") == "x-gettext-plurals":
            plurals.setdefault(group, []).append(message)
        else:
            messages.append(message)
    for forms in plurals.values():
        sources = tuple(message.source for message in forms)
        for index, message in enumerate(forms):
            form = replace(message, key=forms[0].key, form=str(index), plural_sources=sources)
            messages.append(form)
    return sorted(messages, key=lambda message: message.source_line)


def _toolkit_unit(unit_class: Any, element: Element) -> Any:
    """Return the toolkit's view of one element. Its file classes are slow on many <file>s."""
    unit = unit_class.createfromxmlElement(element)
    unit.namespace = element.nsmap.get(element.prefix, "")
    return unit


def _version_2_messages(root: Element) -> list[Message]:
    messages = []
    for unit in root.iter("{*}unit"):
        if _is_left_alone(unit):
            continue
        hints = [unit.get("name")]
        for note in unit.iterfind("{*}notes/{*}note"):
            if note.get("category") != "location":
                hints.append(note.text)
        for number, segment in enumerate(unit.iterfind("{*}segment"), start=1):
            key = unit.get("id", "") if number == 1 else f"{unit.get('id')}/{number}"
            messages.append(_message(segment, key, hints))
    return messages


def _message(element: Element, key: str, hints: list[str | None]) -> Message:
    """Return the message of an element that holds a <source>, and perhaps a <target>."""
    source = element.find("{*}source")
    if source is None:
        raise CatalogueError("not valid XLIFF: a unit has no <source>", element.sourceline)
    file = next(element.iterancestors("{*}file"), element)
    file_name = file.get("original") or file.get("id", "")
    message = Message(
        key=f"{file_name}|{key}",  # an id is unique only within its <file>
        source=_text(source),
        translation=None,
        line=source.sourceline,
        source_line=source.sourceline,
        context="\n".join(hint.strip() for hint in hints if hint),
    )
    target = element.find("{*}target")
    if target is None:
        return message
    translation = _text(target)
    state = target.get("state") or element.get("state")
    is_copy = state in _NOT_STARTED and translation == message.source
    return replace(
        message,
        translation=None if is_copy or not translation else translation,
        line=target.sourceline,
        last_line=target.sourceline + "".join(target.itertext()).count("\n"),
    )


def _is_left_alone(element: Element) -> bool:
    return _inherited(element, "translate") == "no"


def _inherited(element: Element, attribute: str) -> str:
    """Return an attribute of the element, or of the nearest element around it that has it."""
    for holder in (element, *element.iterancestors()):
        if holder.get(attribute):
            return str(holder.get(attribute))
    return ""


def _text(element: Element) -> str:
    text = _with_tags(element)
    if _inherited(element, _SPACE) == "preserve":
        return text
    return " ".join(line.strip(" \t") for line in text.split("\n")).strip(" ")


def _with_tags(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        if isinstance(child.tag, str):  # not a comment
            pieces.append(_inline(child))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _inline(element: Element) -> str:
    name = _name(element)
    if name in _MARKERS:
        return _with_tags(element)
    identifier = element.get("id") or element.get("startRef") or element.get("hex", "")
    if name in _AROUND_TEXT:
        return f'<{name} id="{identifier}">{_with_tags(element)}</{name}>'
    return f'<{name} id="{identifier}"/>'


def _name(element: Element) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]
