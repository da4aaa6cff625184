"""From GitHub's JSON to the bot's models."""

import re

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
    return user and _account(user["id"], user["login"], user["type"], user.get("created_at"))


def rest_comment(comment: Json, viewer: int) -> Comment:
    return Comment(
        id=comment["id"],
        issue=comment["issue_url"].rpartition("/")[2],
        body=comment.get("body") or "",
        updated=comment["updated_at"],
        on_pull=re.search(r"/pull/\d+#", comment["html_url"]) is not None,
        **_post(rest_account(comment["user"]), comment["created_at"], viewer),
    )


def issue(node: Json, reactions: list[Json], comments: list[Json], viewer: int) -> Issue:
    return Issue(
        number=node["number"],
        title=node["title"],
        body=node["body"] or "",
        open=not node["closed"],
        locked=node["locked"],
        labels=tuple(label["name"] for label in nodes(node["labels"])),
        reactions=tuple(
            Reaction(emoji=emoji, **_post(_actor(each["user"]), each["createdAt"], viewer))
            for each in reactions
            if (emoji := _EMOJI.get(each["content"]))
        ),
        comments=tuple(_comment(each, node, viewer) for each in comments),
        **_post(_actor(node["author"]), node["createdAt"], viewer),
    )


def nodes(connection: Json) -> list[Json]:
    """The schema lets a connection, its list and each node be null."""
    return list(filter(None, (connection or {}).get("nodes") or ()))


def _comment(node: Json, parent: Json, viewer: int) -> Comment:
    author = _actor(node["author"])
    return Comment(
        id=node["fullDatabaseId"],
        issue=parent["number"],
        body=node["body"] or "",
        # Not `updatedAt`: a vote's time must move only when its text does.
        updated=node["lastEditedAt"] or node["createdAt"],
        on_pull=parent["__typename"] == "PullRequest",
        edited_by_other=node["lastEditedAt"] is not None and _actor(node["editor"]) != author,
        hidden=node["isMinimized"],
        **_post(author, node["createdAt"], viewer),
    )


def _post(author: Account | None, created: str, viewer: int) -> dict[str, Json]:
    ours = author is not None and author.id in (ACTIONS_BOT, viewer)
    return {"author": author, "ours": ours, "created": created}


def _actor(node: Json) -> Account | None:
    """Organisations and imported mannequins come without an id, and count as nobody."""
    return node and _account(
        node.get("databaseId"), node["login"], node["__typename"], node.get("createdAt")
    )


def _account(id: int | None, login: str, kind: str, created: Json) -> Account | None:
    if id is None or id == _GHOST:
        return None
    # GraphQL types every reaction's author as User. No person's login can hold a bracket.
    is_bot = kind == "Bot" or id == ACTIONS_BOT or login.endswith("[bot]")
    return Account(id=id, login=login, is_bot=is_bot, created=created)
