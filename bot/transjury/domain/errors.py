"""Mistakes that the person who made them can put right."""


class UserError(Exception):
    """Shown as it is, without a traceback. Plain text: escape it before posting."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class DamagedFileError(UserError):
    """A stored file that does not match its model. Each problem names the file and line."""
