"""Reading the glossary that `glossary_path` names, and keeping its snapshot current."""

import io
import json
import re
from typing import Any

from transjury.records.base import digest
from transjury.records.config import LanguagePair
from transjury.records.entries import control_character_problem
from transjury.records.errors import UserError, group_problems
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.store.files import read_text
from transjury.store.store import Store

MAX_DOWNLOAD = 20_000_000  # bytes
_TIMEOUT_SECONDS = (5, 20)  # to connect, and between bytes


def ensure_glossary(store: Store) -> Glossary:
    """Return the snapshot, which may be empty. Renew it first if it is out of date.

    It is out of date if `glossary_path` has changed, or if that is a file that has been edited.
    """
    snapshot = store.glossary()
    origin = store.config().glossary_path
    is_current = bool(snapshot.terms) and snapshot.origin == origin
    if not origin or (is_current and not _file_has_changed(store, snapshot)):
        return snapshot
    return refresh_glossary(store)


def refresh_glossary(store: Store) -> Glossary:
    """Read the glossary again and store it. A failure keeps the old snapshot, and says so."""
    snapshot = store.glossary()
    origin = store.config().glossary_path
    if not origin:
        raise UserError("There is no glossary: set glossary_path in config.yaml to a URL or file.")
    try:
        glossary = _read_origin(store, origin)
    except UserError as error:
        problems = list(error.problems)
        if snapshot.terms:
            problems.append(f"The snapshot of {len(snapshot.terms):,} terms is kept.")
        raise UserError(*problems) from None
    if glossary != snapshot:
        store.save_glossary(glossary)
    return glossary


def _read_origin(store: Store, origin: str) -> Glossary:
    language_pair = store.config().language_pair
    if is_url(origin):
        return parse_glossary(_download(origin), language_pair, origin)
    glossary = parse_glossary(read_text(store.root / origin), language_pair, origin)
    terms = digest(*(term.model_dump_json() for term in glossary.terms))
    return glossary.model_copy(update={"origin_digest": terms})


def _file_has_changed(store: Store, snapshot: Glossary) -> bool:
    """Say whether the snapshot's file has other terms now. An edit of the snapshot is kept."""
    if not snapshot.origin_digest or not (store.root / snapshot.origin).exists():
        return False
    return _read_origin(store, snapshot.origin).origin_digest != snapshot.origin_digest


def parse_glossary(text: str, language_pair: LanguagePair, origin: str = "") -> Glossary:
    """Return the glossary in a text of action-translation's format.

    The format is `{"terms": [{SOURCE_CODE: …, TARGET_CODE: …, "context": …}]}`, or the bare list.
    """
    name = _without_secrets(origin) or "the glossary"
    rows = _read_rows(text, name)
    keys: set[str] = set()
    for row in rows:
        keys.update(row)
    source_key = _language_key(language_pair.source, keys - {language_pair.target}, name)
    target_key = _language_key(language_pair.target, keys - {source_key}, name)

    terms = []
    problems = []
    for number, row in enumerate(rows, 1):
        source = _one_line(row.get(source_key))
        target = _one_line(row.get(target_key))
        for key, value in ((source_key, source), (target_key, target)):
            problem = control_character_problem(value) if value else f"has no text for '{key}'"
            if problem:
                problems.append((name, f"term {number} {problem}"))
        context = _one_line(row.get("context"))
        terms.append(GlossaryTerm(source=source, target=target, context=context))
    if problems:
        raise UserError(*group_problems(problems))
    return Glossary(origin=origin, terms=tuple(dict.fromkeys(terms)))


def is_url(origin: str) -> bool:
    return origin.lower().startswith(("http://", "https://"))


def _read_rows(text: str, name: str) -> list[dict[str, Any]]:
    """Return the fields of each term in a glossary's JSON."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        is_page = text.lstrip().startswith("<")
        reason = "a web page; link to the raw file" if is_page else error.msg
        raise UserError(f"{name}:{error.lineno}: not JSON ({reason})") from None
    except RecursionError:
        raise UserError(f"{name}: nested too deeply to be a glossary") from None
    rows = _fields(document).get("terms", document)
    if not isinstance(rows, list) or not rows:
        raise UserError(f"{name}: no terms; expected a 'terms' list with at least one")
    return [_fields(row) for row in rows]


def _fields(value: object) -> dict[str, Any]:
    """Return a JSON object with its keys spelled like language codes. Other values have none."""
    if not isinstance(value, dict):
        return {}
    return {key.strip().lower().replace("_", "-"): item for key, item in value.items()}


def _language_key(code: str, keys: set[str], name: str) -> str:
    """Return the key that holds a language. `zh` serves for `zh-cn`, but `zh-tw` does not."""
    for key in (code, code.partition("-")[0]):
        if key in keys:
            return key
    found = ", ".join(sorted(keys)[:10]) or "none"
    raise UserError(f"{name}: no term has the key '{code}' of language_pair (other keys: {found})")


def _one_line(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _without_secrets(origin: str) -> str:
    """Drop a URL's password and query, because messages end up in comments and logs."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", origin) if is_url(origin) else origin


def _download(url: str) -> str:
    import requests

    name = _without_secrets(url)
    body = io.BytesIO()
    try:
        with requests.get(url, timeout=_TIMEOUT_SECONDS, stream=True) as response:
            if not response.ok:
                raise UserError(f"{name}: the server answered {response.status_code}")
            for piece in response.iter_content(65_536):
                body.write(piece)
                if body.tell() > MAX_DOWNLOAD:
                    raise UserError(f"{name}: larger than {MAX_DOWNLOAD:,} bytes")
        return body.getvalue().decode("utf-8-sig")
    except requests.RequestException as error:
        raise UserError(f"{name}: could not be fetched ({type(error).__name__})") from None
    except UnicodeDecodeError:
        raise UserError(f"{name}: not UTF-8") from None
