"""Joining a catalogue of sources with a catalogue of their translations."""

from dataclasses import replace

from transjury_scoring.documents.catalogues.messages import Catalogue, Message


def paired(sources: Catalogue, translations: Catalogue, language: str) -> list[Message]:
    """Return each source with its translation into `language`, in the order of the sources.

    A key that only the translations have is left out, since no program asks for it.
    """
    translations_by_key = _by_key(translations)
    plural_forms = _plural_forms(language)
    messages = []
    for key, source_forms in _by_key(sources).items():
        translated_forms = translations_by_key.get(key, {})
        needed = _needed_forms(source_forms, translated_forms, plural_forms)
        for form in dict.fromkeys([*translated_forms, *needed]):
            message = _joined(source_forms, form, translated_forms.get(form))
            if message.source.strip():
                messages.append(message)
    return messages


def _by_key(catalogue: Catalogue) -> dict[str, dict[str, Message]]:
    forms_by_key: dict[str, dict[str, Message]] = {}
    for message in catalogue.messages:
        forms_by_key.setdefault(message.key, {})[message.form] = message
    return forms_by_key


def _plural_forms(language: str) -> list[str]:
    """Return the forms that a plural needs in a language."""
    from translate.lang.data import plural_tags

    forms = [*plural_tags.get(language.lower().split("-")[0], []), "other"]
    if "many" in forms and "few" not in forms:
        forms.remove("many")  # French and its relatives use it for whole millions only
    return forms


def _needed_forms(
    source_forms: dict[str, Message], translated_forms: dict[str, Message], plural_forms: list[str]
) -> list[str]:
    """Return the forms that the translation of one key must have."""
    if "one" in source_forms and "other" in source_forms:
        without_count = [""] if "" in source_forms else []
        return without_count + plural_forms
    if any(form.isdigit() for form in translated_forms):
        return []  # the translated file numbers its own forms
    return list(source_forms)


def _joined(source_forms: dict[str, Message], form: str, translated: Message | None) -> Message:
    """Return one form of a translation, with the form of the source that is closest to it."""
    last_form = list(source_forms.values())[-1]
    source = source_forms.get(form) or source_forms.get("other") or last_form
    plural_sources = source.plural_sources
    if len(source_forms) > 1:
        plural_sources = tuple(message.text for message in source_forms.values())
    if translated is None:
        translated = replace(source, form=form, translation=None, line=0, last_line=0)
    return replace(
        translated,
        source=source.text,
        source_line=source.line if source.translation else source.source_line,
        context=source.context,
        plural_sources=plural_sources,
    )
