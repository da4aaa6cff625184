"""What one pass tells the next, to spare it requests. Losing it loses no fact."""

from pydantic import AwareDatetime, BaseModel, Field


class Memo(BaseModel):
    """Times in the two ledgers are seconds since the epoch."""

    settled_head: str = ""
    comments_since: AwareDatetime | None = None
    handled_comments: set[int] = Field(default_factory=set)
    shown_status: dict[str, str] = Field(default_factory=dict)
    dispatched: dict[str, AwareDatetime] = Field(default_factory=dict)
    standing_issues: dict[str, int] = Field(default_factory=dict)
    writes: list[int] = Field(default_factory=list)
    posts_for: dict[int, list[int]] = Field(default_factory=dict)
