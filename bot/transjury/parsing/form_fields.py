"""The fields of the entry forms. GitHub sends labels, not ids, so labels are the wire format."""

from typing import Literal, NamedTuple

from transjury.records.entries import EntryType


class Field(NamedTuple):
    id: str
    label: str
    kind: Literal["input", "textarea", "dropdown"]
    required: bool = True


_FILING = (
    Field("domain", "Domain", "dropdown"),
    Field("difficulty", "Difficulty", "dropdown"),
    Field("origin", "Where it comes from", "input", required=False),
)

FORMS: dict[EntryType, tuple[Field, ...]] = {
    "term": (
        Field("source", "Source term", "input"),
        Field("reference", "Reference translation", "input"),
        Field("alternatives", "Accepted alternatives", "textarea", required=False),
        Field("context", "Context sentence", "textarea", required=False),
        *_FILING,
    ),
    "sentence": (
        Field("source", "Source sentence", "textarea"),
        Field("reference", "Reference translation", "textarea"),
        *_FILING,
    ),
    "paragraph": (
        Field("source", "Source paragraph", "textarea"),
        Field("reference", "Reference translation", "textarea"),
        *_FILING,
    ),
}
