"""Converting GitHub's JSON to the bot's records.

`viewer` is the id of the account that the token belongs to. Its posts count as the bot's own.
"""

import re
from datetime import datetime

from transjury.github.api import Json
from transjury.records.issues import Account, Comment, Emoji, Issue, Reaction

ACTIONS_BOT = 41898282
# REST gives every deleted account as this one.
_GHOST = 10137
_EMOJI: dict[str, Emoji] = {
    "THUMBS_UP": "+1",
    "THUMBS_DOWN": "-1",
    "LAUGH": "laugh",
    "CONFUSED": "confused",
    "HEART": "heart",
    "HOORAY": "hooray",
    "ROCKET": "rocket",
    "EYES": "eyes",
}


def rest_account(user: Json) -> Account | None:
    """Convert a user from the REST API. A deleted account gives None."""
    if not user:
        return None
    return _account(user["id"], user["login"], user["type"], user.get("created_at"))


def rest_comment(comment: Json, viewer: int) -> Comment:
    """Convert a comment from the REST API."""
    author = rest_account(comment["user"])
    return Comment(
        id=comment["id"],
        issue=comment["issue_url"].rpartition("/")[2],
        body=comment.get("body") or "",
        author=author,
        ours=_is_ours(author, viewer),
        created=comment["created_at"],
        updated=comment["updated_at"],
        on_pull=re.search(r"/pull/\d+#", comment["html_url"]) is not None,
    )


def unreadable_comment(comment: Json, earliest: datetime, reason: str) -> Comment:
    """Return a stand-in for a comment that cannot be converted, at its earliest time."""
    number = comment.get("id") if isinstance(comment, dict) else None
    return Comment(
        id=number if isinstance(number, int) else 0,
        issue=0,
        body="",
        author=None,
        created=earliest,
        updated=earliest,
        read_error=reason,
    )


def issue(node: Json, reactions: list[Json], comments: list[Json], viewer: int) -> Issue:
    """Convert an issue or a pull request from GraphQL, with these reactions and comments."""
    author = _actor(node["author"])
    known_reactions = [reaction for reaction in reactions if reaction["content"] in _EMOJI]
    return Issue(
        number=node["number"],
        title=node["title"],
        body=node["body"] or "",
        author=author,
        ours=_is_ours(author, viewer),
        created=node["createdAt"],
        open=not node["closed"],
        locked=node["locked"],
        labels=tuple(label["name"] for label in nodes(node["labels"])),
        reactions=tuple(_reaction(reaction, viewer) for reaction in known_reactions),
        comments=tuple(_comment(comment, node, viewer) for comment in comments),
    )


def nodes(connection: Json) -> list[Json]:
    """Return the items of a GraphQL list. The schema lets the list and each item be null."""
    if not connection or not connection.get("nodes"):
        return []
    return [node for node in connection["nodes"] if node]


def _reaction(node: Json, viewer: int) -> Reaction:
    author = _actor(node["user"])
    return Reaction(
        emoji=_EMOJI[node["content"]],
        author=author,
        ours=_is_ours(author, viewer),
        created=node["createdAt"],
    )


def _comment(node: Json, parent: Json, viewer: int) -> Comment:
    author = _actor(node["author"])
    return Comment(
        id=node["fullDatabaseId"],
        issue=parent["number"],
        body=node["body"] or "",
        author=author,
        ours=_is_ours(author, viewer),
        created=node["createdAt"],
        # Not `updatedAt`: a vote's time must move only when its text does.
        updated=node["lastEditedAt"] or node["createdAt"],
        on_pull=parent["__typename"] == "PullRequest",
        edited_by_other=node["lastEditedAt"] is not None and _actor(node["editor"]) != author,
        hidden=node["isMinimized"],
    )


def _is_ours(author: Account | None, viewer: int) -> bool:
    return author is not None and author.id in (ACTIONS_BOT, viewer)


def _actor(node: Json) -> Account | None:
    """Convert an author from GraphQL. An organisation or an imported placeholder gives None."""
    if not node:
        return None
    id = node.get("databaseId")
    return _account(id, node["login"], node["__typename"], node.get("createdAt"))


def _account(id: int | None, login: str, kind: str, created: Json) -> Account | None:
    if id is None or id == _GHOST:
        return None
    # GraphQL types every reaction's author as User. No person's login can hold a bracket.
    is_bot = kind == "Bot" or id == ACTIONS_BOT or login.endswith("[bot]")
    return Account(id=id, login=login, is_bot=is_bot, created=created)
