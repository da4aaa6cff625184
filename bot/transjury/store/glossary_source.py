"""The glossary that `glossary_path` names, in action-translation's format, and its snapshot."""

import io
import json
import re
from typing import Any

from transjury.records.config import LanguagePair
from transjury.records.entries import control_character_problem
from transjury.records.errors import UserError, group_problems
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.store.files import read_text
from transjury.store.store import Store

MAX_DOWNLOAD = 20_000_000
_TIMEOUT_SECONDS = (5, 20)  # to connect, and between bytes


def ensure_glossary(store: Store) -> Glossary:
    """The snapshot, fetched first if there is none of `glossary_path`. It may be empty."""
    snapshot, origin = store.glossary(), store.config().glossary_path
    if not origin or (snapshot.terms and snapshot.origin == origin):
        return snapshot
    return refresh_glossary(store)


def refresh_glossary(store: Store) -> Glossary:
    """Renew the snapshot. A failure keeps it, and the error says so."""
    config, snapshot = store.config(), store.glossary()
    if not (origin := config.glossary_path):
        raise UserError("There is no glossary: set glossary_path in config.yaml to a URL or file.")
    try:
        text = _download(origin) if is_url(origin) else read_text(store.root / origin)
        glossary = parse_glossary(text, config.language_pair, origin)
    except UserError as error:
        kept = [f"The snapshot of {len(snapshot.terms):,} terms is kept."] if snapshot.terms else []
        raise UserError(*error.problems, *kept) from None
    if glossary != snapshot:
        store.save_glossary(glossary)
    return glossary


def parse_glossary(text: str, language_pair: LanguagePair, origin: str = "") -> Glossary:
    """`{"terms": [{SOURCE_CODE: …, TARGET_CODE: …, "context": …}]}`, or the bare list."""
    name = _shown(origin) or "the glossary"
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        page = "a web page; link to the raw file" if text.lstrip().startswith("<") else error.msg
        raise UserError(f"{name}:{error.lineno}: not JSON ({page})") from None
    except RecursionError:
        raise UserError(f"{name}: nested too deeply to be a glossary") from None
    rows = _fields(document).get("terms", document)
    if not isinstance(rows, list) or not rows:
        raise UserError(f"{name}: no terms; expected a 'terms' list with at least one")
    rows = [_fields(row) for row in rows]
    keys = {key for row in rows for key in row}
    source = _key_for(language_pair.source, keys - {language_pair.target}, name)
    target = _key_for(language_pair.target, keys - {source}, name)
    problems = []
    for number, row in enumerate(rows, 1):
        for key in (source, target):
            term = _text(row.get(key))
            problem = control_character_problem(term) if term else f"has no text for '{key}'"
            if problem:
                problems.append((name, f"term {number} {problem}"))
    if problems:
        raise UserError(*group_problems(problems))
    terms = (
        GlossaryTerm(
            source=_text(row[source]), target=_text(row[target]), context=_text(row.get("context"))
        )
        for row in rows
    )
    return Glossary(origin=origin, terms=tuple(dict.fromkeys(terms)))


def is_url(origin: str) -> bool:
    return origin.lower().startswith(("http://", "https://"))


def _fields(value: object) -> dict[str, Any]:
    items = value.items() if isinstance(value, dict) else ()
    return {key.strip().lower().replace("_", "-"): item for key, item in items}


def _key_for(code: str, keys: set[str], name: str) -> str:
    """`zh` serves for `zh-cn`, but `zh-tw` does not."""
    for key in (code, code.partition("-")[0]):
        if key in keys:
            return key
    found = ", ".join(sorted(keys)[:10]) or "none"
    raise UserError(f"{name}: no term has the key '{code}' of language_pair (other keys: {found})")


def _text(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _shown(origin: str) -> str:
    """Messages end up in comments and logs, so leave out a URL's password and query."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", origin) if is_url(origin) else origin


def _download(url: str) -> str:
    import requests

    body = io.BytesIO()
    try:
        with requests.get(url, timeout=_TIMEOUT_SECONDS, stream=True) as response:
            if not response.ok:
                raise UserError(f"{_shown(url)}: the server answered {response.status_code}")
            for piece in response.iter_content(1 << 16):
                body.write(piece)
                if body.tell() > MAX_DOWNLOAD:
                    raise UserError(f"{_shown(url)}: larger than {MAX_DOWNLOAD:,} bytes")
        return body.getvalue().decode("utf-8-sig")
    except requests.RequestException as error:
        raise UserError(f"{_shown(url)}: could not be fetched ({type(error).__name__})") from None
    except UnicodeDecodeError:
        raise UserError(f"{_shown(url)}: not UTF-8") from None
