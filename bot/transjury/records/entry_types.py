"""The table of entry types. To add a type, add a row to `_TABLE`.

Its folder, its key under `targets`, its form, its limit and its place in every report all follow
from that row.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class FormField(NamedTuple):
    """One field of an entry form. GitHub sends back the label, so a label must never change."""

    id: str
    label: str
    kind: Literal["input", "textarea", "dropdown"]
    required: bool = True


_COMMON_FIELDS = (
    FormField("domain", "Domain", "dropdown"),
    FormField("difficulty", "Difficulty", "dropdown"),
    FormField("origin", "Where it comes from", "input", required=False),
)


@dataclass(frozen=True, kw_only=True)
class TypeRules:
    """All that differs between one type of entry and another."""

    name: str
    # The most characters in a source.
    max_length: int
    # How many entries a benchmark aims for, unless config.yaml says otherwise. 0 is no target.
    default_target: int = 0
    # Whether people can propose one through an issue form.
    has_form: bool = False
    # Whether it is too long to be judged whole, so that people vote on its passages.
    has_passages: bool = False
    # Whether it holds an old source and an old translation, and people vote on what changed.
    is_update: bool = False
    # The fields that hold its texts, where a source and a reference are not enough.
    text_fields: tuple[FormField, ...] = ()
    # An entry earns a point of difficulty for each of these lengths that its prose exceeds.
    long_prose: tuple[int, int] = (250, 500)
    # The points that make an entry intermediate, and advanced.
    difficulty_points: tuple[int, int] = (3, 5)

    @property
    def plural(self) -> str:
        """The name of the type's folder under `data/`, and of its key under `targets`."""
        return f"{self.name}s"

    @property
    def max_translation_length(self) -> int:
        """The most characters in a reference. A document's may be far longer than its source."""
        return 4 * self.max_length if self.has_passages or self.is_update else self.max_length

    @property
    def fields(self) -> tuple[FormField, ...]:
        """The fields that describe one entry, in a form or in a row of a sheet."""
        source = FormField("source", f"Source {self.name}", "textarea")
        reference = FormField("reference", "Reference translation", "textarea", required=False)
        text_fields = self.text_fields or (source, reference)
        return (*text_fields, *_COMMON_FIELDS)


_TABLE = (
    TypeRules(
        name="term",
        max_length=200,
        default_target=500,
        has_form=True,
        text_fields=(
            FormField("source", "Source term", "input"),
            FormField("reference", "Reference translation", "input", required=False),
            FormField("alternatives", "Accepted alternatives", "textarea", required=False),
            FormField("context", "Context sentence", "textarea", required=False),
        ),
        long_prose=(12, 22),
        difficulty_points=(1, 2),
    ),
    TypeRules(
        name="sentence",
        max_length=2_000,
        default_target=100,
        has_form=True,
        long_prose=(80, 140),
        difficulty_points=(2, 4),
    ),
    # A judging issue must hold a paragraph and two translations of it.
    TypeRules(name="paragraph", max_length=8_000, default_target=30, has_form=True),
    TypeRules(
        name="document",
        max_length=300_000,
        has_passages=True,
        long_prose=(5_000, 20_000),
        difficulty_points=(4, 8),
    ),
    # A model has to write the whole section in one reply.
    TypeRules(name="update", max_length=40_000, is_update=True, long_prose=(1_000, 4_000)),
)

TYPE_RULES: dict[str, TypeRules] = {rules.name: rules for rules in _TABLE}
FORMS: dict[str, tuple[FormField, ...]] = {
    rules.name: rules.fields for rules in _TABLE if rules.has_form
}
