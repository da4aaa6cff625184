import json

import pytest

from transjury.records.config import LanguagePair
from transjury.records.errors import UserError
from transjury.store import glossary_source
from transjury.store.glossary_source import ensure_glossary, parse_glossary, refresh_glossary


def terms(*targets):
    return json.dumps({"terms": [{"en": f"t{n}", "zh-cn": t} for n, t in enumerate(targets)]})


def point(store, origin):
    store.config_path.write_text(f"glossary_path: {origin}\n")


def targets(snapshot):
    return [term.target for term in snapshot.terms]


def test_a_url_is_fetched_once_and_renewed_on_request(store, web):
    point(store, web.url)
    web.body = "\ufeff" + terms("甲")
    assert targets(ensure_glossary(store)) == ["甲"]
    web.body = terms("乙")
    assert targets(ensure_glossary(store)) == ["甲"]
    assert web.requests == 1
    refresh_glossary(store)
    assert targets(store.glossary()) == ["乙"]


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (404, "", "answered 404"),
        (None, "", "could not be fetched"),
        (200, "<!DOCTYPE html>", "link to the raw file"),
        (200, '{"terms": []}', "no terms"),
        (200, terms("甲", " "), "term 2 has no text for 'zh-cn'"),
        (200, "[" * 500_000, "nested too deeply"),
        (200, " " * 600_000, "larger than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_failed_fetch_keeps_the_snapshot_and_says_so(
    store, web, monkeypatch, status, body, cause
):
    monkeypatch.setattr(glossary_source, "MAX_DOWNLOAD", 500_000)
    point(store, web.url)
    web.body = terms("甲")
    ensure_glossary(store)
    web.status, web.body = status, body
    with pytest.raises(UserError, match=f"(?s){cause}.*snapshot .* is kept"):
        refresh_glossary(store)
    assert targets(store.glossary()) == ["甲"]


def test_an_error_leaves_out_the_secrets_of_a_url(store, web):
    point(store, web.url.replace("//", "//me:hunter2@") + "?token=hunter3")
    web.status = 403
    with pytest.raises(UserError, match="403") as error:
        ensure_glossary(store)
    assert "hunter" not in str(error.value)


def test_another_glossary_path_is_never_served_from_the_old_snapshot(store):
    for name in ("甲", "乙"):
        (store.root / f"{name}.json").write_text(terms(name))
        point(store, f"{name}.json")
        assert targets(ensure_glossary(store)) == [name]


def test_an_edited_file_is_read_again_and_an_edited_snapshot_is_kept(store):
    file = store.root / "terms.json"
    point(store, "terms.json")
    for name in ("甲", "乙"):
        file.write_text(terms(name))
        assert targets(ensure_glossary(store)) == [name]
    snapshot = store.glossary()
    corrected = snapshot.terms[0].model_copy(update={"target": "丙"})
    store.save_glossary(snapshot.model_copy(update={"terms": (corrected,)}))
    assert targets(ensure_glossary(store)) == ["丙"]
    file.unlink()
    assert targets(ensure_glossary(store)) == ["丙"]


def test_no_glossary_path_means_an_empty_glossary_and_nothing_to_refresh(store):
    assert not ensure_glossary(store).terms
    with pytest.raises(UserError, match="set glossary_path"):
        refresh_glossary(store)


@pytest.mark.parametrize(("code", "key"), [("fr", "fr"), ("zh-cn", "zh"), ("pt-br", "pt_BR")])
def test_the_keys_follow_the_language_pair(code, key):
    text = json.dumps([{"en": "Rate", key: "x", "context": "finance"}])
    (term,) = parse_glossary(text, LanguagePair(target=code)).terms
    assert (term.source, term.target, term.context) == ("Rate", "x", "finance")


def test_a_glossary_of_another_language_is_refused():
    with pytest.raises(UserError, match=r"'zh-tw'.*zh-cn"):
        parse_glossary(terms("甲"), LanguagePair(target="zh-tw"))
