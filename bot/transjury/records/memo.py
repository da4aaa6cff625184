"""What one pass tells the next, to spare it requests and work. Losing it loses no fact."""

from pydantic import AwareDatetime, BaseModel, Field

from transjury.records.totals import OutputTotals


class IssueWatch(BaseModel):
    """Which open issues a pass must read, in a repository that has many unrelated ones."""

    numbers: list[int]  # those that may concern the bot
    since: AwareDatetime  # and any that has changed since then
    listed_whole: AwareDatetime  # when a pass last read them all


class PostedReview(BaseModel):
    """The glossary review that a large benchmark's issue shows."""

    at: AwareDatetime
    basis: str  # a digest of what it was made from
    sources: set[str]  # a digest of each source whose translation it may show


class Memo(BaseModel):
    """Times in the two ledgers, `writes` and `posts_for`, are seconds since the epoch."""

    settled_head: str = ""  # the last commit for which a pass left nothing undone
    settled_at: AwareDatetime | None = None  # when that pass ended
    rush_head: str = ""  # a later commit with only ballots, for which some updates still wait
    installed: AwareDatetime | None = None  # what was posted earlier was not meant for the bot
    comments_since: AwareDatetime | None = None  # where the next pass starts reading comments
    handled_comments: dict[int, str] = Field(default_factory=dict)  # the digest of what was read
    closed_since: AwareDatetime | None = None  # where the next pass starts reading closed issues
    answered_ballots: dict[int, str] = Field(default_factory=dict)  # by issue: its body's digest
    issue_watch: IssueWatch | None = None
    pairs_in_quota: int = 0  # how many pairs counted towards `voting.open_pairs`
    shown_status: dict[str, str] = Field(default_factory=dict)
    announced_decisions: set[str] = Field(default_factory=set)
    dispatched: dict[str, AwareDatetime] = Field(default_factory=dict)
    deploy_head: str = ""  # the commit that the dashboard was last asked to show
    deploy_tries: list[AwareDatetime] = Field(default_factory=list)  # empty once it is shown
    standing_issues: dict[str, int] = Field(default_factory=dict)  # the board's and the review's
    posted_review: PostedReview | None = None
    totals: OutputTotals = Field(default_factory=OutputTotals)
    scores_basis: str = ""  # a digest of the stored scores when complete, and of what they are for
    silenced: set[int] = Field(default_factory=set)  # standing issues that were found closed
    writes: list[int] = Field(default_factory=list)
    posts_for: dict[int, list[int]] = Field(default_factory=dict)
