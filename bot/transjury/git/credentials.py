"""Taking a checkout's credentials off the disk, so that a program that runs in it has none."""

from collections.abc import Iterator, MutableMapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from transjury.git.command import git
from transjury.git.errors import GitError

# actions/checkout leaves its token in a header, in the config or in a file that this includes.
# It may also stand in a remote's URL, or in the URL that stands for another.
_SETTINGS = r"^(http\.(.*\.)?extraheader|remote\..*\.(push)?url|url\..*@.*\.(push)?insteadof)$"
_COUNT = "GIT_CONFIG_COUNT"


class _Setting(NamedTuple):
    file: Path
    name: str
    value: str


@contextmanager
def credentials_withheld(root: Path, environ: MutableMapping[str, str]) -> Iterator[None]:
    """Move a checkout's credentials into `environ` for a while. Git reads them from there too."""
    with ExitStack() as undo:
        settings = _settings_with_credentials(root)
        # Git may run meanwhile, and a server refuses a header that comes twice. An empty value
        # makes git forget the values before it.
        given = []
        for name in dict.fromkeys(setting.name for setting in settings):
            if name.endswith("extraheader"):
                given.append((name, ""))
        given += [_for_the_environment(setting) for setting in settings]
        _give_to_git(given, environ, undo)
        for setting in settings:
            _replace(root, setting, undo)
        yield


def _settings_with_credentials(root: Path) -> list[_Setting]:
    listing = ""
    with suppress(GitError):  # git also fails when nothing matches
        words = ("--local", "--includes", "--show-origin", "--null", "--get-regexp", _SETTINGS)
        listing = git(root, "config", *words)
    fields = listing.split("\0")
    top = Path(git(root, "rev-parse", "--show-toplevel"))
    settings = []
    for origin, name_and_value in zip(fields[::2], fields[1::2], strict=False):
        name, _, value = name_and_value.partition("\n")
        if not name.startswith("remote.") or _without_credentials(value) != value:
            settings.append(_Setting(top / origin.removeprefix("file:"), name, value))
    return list(dict.fromkeys(settings))


def _for_the_environment(setting: _Setting) -> tuple[str, str]:
    """Return the name and the value that do a setting's work once it has left its file."""
    if setting.name.startswith("remote."):
        return f"url.{setting.value}.insteadOf", _without_credentials(setting.value)
    return setting.name, setting.value


def _give_to_git(
    settings: list[tuple[str, str]], environ: MutableMapping[str, str], undo: ExitStack
) -> None:
    count_before = int(environ.get(_COUNT) or 0)
    for number, (name, value) in enumerate(settings, count_before):
        variables = {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
        environ.update(variables)
        for variable in variables:
            undo.callback(environ.pop, variable)
    if _COUNT in environ:
        undo.callback(environ.update, {_COUNT: environ[_COUNT]})
    else:
        undo.callback(environ.pop, _COUNT)
    environ[_COUNT] = str(count_before + len(settings))


def _replace(root: Path, setting: _Setting, undo: ExitStack) -> None:
    """Take a setting out of its file, or the credentials out of its URL."""
    config = ("config", "--file", str(setting.file))
    name = setting.name
    if name.startswith("remote."):
        plain = _without_credentials(setting.value)
        git(root, *config, "--fixed-value", "--replace-all", name, plain, setting.value)
        undo.callback(git, root, *config, "--fixed-value", name, setting.value, plain)
    else:
        git(root, *config, "--fixed-value", "--unset-all", name, setting.value)
        undo.callback(git, root, *config, "--add", name, setting.value)


def _without_credentials(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return url
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
