"""What can go wrong with git, and which setting mends it."""

import re

from transjury.records.errors import UserError

_NO_ACCESS = re.compile(
    r"Permission to .* denied|Write access .* not granted|error: 40[13]|Authentication failed"
)


class GitError(UserError):
    """A git command failed."""


class PushRefusedError(GitError):
    """The remote refuses our pushes, and will until somebody changes a setting."""

    def __init__(self, advice: str, reason: str) -> None:
        super().__init__(f"{advice} {reason}")
        self.advice = advice


def push_failure(ref: str, reason: str) -> GitError:
    """Return the error for a push that keeps failing. `reason` is what git said."""
    name = ref.removeprefix("refs/heads/")
    if _NO_ACCESS.search(reason):
        advice = (
            "The job needs 'contents: write'. If the TRANSJURY_TOKEN secret is set, "
            "that token needs write access to the repository's contents."
        )
    elif "[remote rejected]" not in reason:
        return GitError(f"Could not push to {name}. {reason}")
    elif ref.startswith("refs/heads/"):
        advice = (
            "The branch is protected. Add the TRANSJURY_TOKEN secret, with a token that may "
            "bypass the protection, or lift it under Settings > Branches or Rules."
        )
    else:
        advice = (
            "A rule on the server refuses this ref, which is not a branch. Allow refs/transjury/* "
            "under Settings > Rules, or in the server's pre-receive hook."
        )
    return PushRefusedError(f"Could not push to {name}. {advice}", reason)
