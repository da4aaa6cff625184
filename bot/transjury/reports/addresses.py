"""Where a repository's site is served."""

from transjury.records.config import Config


def pages_url(repository_url: str | None) -> str | None:
    """Return where github.com serves a repository's Pages. It redirects to a custom domain."""
    if not repository_url or not repository_url.startswith("https://github.com/"):
        return None
    owner, name = repository_url.split("/")[-2:]
    host = f"{owner.lower()}.github.io"
    return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"


def voting_page_url(repository_url: str | None, config: Config) -> str | None:
    """Return the address of the voting page, or None if it is not known."""
    if config.voting.page_url:
        return config.voting.page_url
    site = pages_url(repository_url)
    return f"{site}/vote.html" if site else None
