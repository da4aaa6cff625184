"""What every catalogue format is read into."""

from dataclasses import dataclass

# Unicode's names for the forms of a plural.
PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")


class CatalogueError(ValueError):
    """A catalogue that cannot be read, with the line where reading stopped."""

    def __init__(self, problem: str, line: int = 1) -> None:
        super().__init__(problem)
        self.line = line


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """One string, or one form of a plural. Lines count from 1."""

    key: str  # names it in every language; the forms of a plural share it
    form: str = ""  # which form of a plural it is, such as "few" or "2"
    source: str = ""  # empty in a file that holds one language
    translation: str | None  # None if there is none, or only a draft that is not shipped
    line: int  # where the translation starts; 0 if the translated file lacks the key
    last_line: int = 0  # where the translation ends, if it takes several lines
    source_line: int
    context: str = ""  # what the file tells a translator about it
    plural_sources: tuple[str, ...] = ()  # all the forms of the source

    @property
    def text(self) -> str:
        """What a reader sees: the translation, or else the source."""
        return self.translation or self.source


@dataclass(frozen=True)
class Catalogue:
    """A file's messages, and the language codes that it declares, if any."""

    messages: list[Message]
    source_language: str = ""
    target_language: str = ""
