"""The checkout and its remote. A fact is safe only once it has been pushed."""

from transjury.git.command import git
from transjury.git.errors import GitError, PushRefusedError
from transjury.git.repository import Repository

__all__ = ["GitError", "PushRefusedError", "Repository", "git"]
