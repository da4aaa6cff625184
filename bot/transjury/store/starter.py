"""The starter benchmark that ships inside the package."""

from transjury.bundled import bundled
from transjury.records.config import Config
from transjury.store.files import read_yaml
from transjury.store.store import Store


def starting_config() -> Config:
    """Return the settings of the starter entries. They are also the defaults of `init`."""
    return read_yaml(bundled("templates") / "scaffold" / "starter.yaml", Config)


def empty_config() -> Config:
    """Return the defaults of `init --empty`, which have a domain for texts on any other subject."""
    config = starting_config()
    return config.model_copy(update={"domains": (*config.domains, "general")})


def starter_store() -> Store:
    """Return the store that holds the starter entries, glossary, prompts and suite."""
    return Store(bundled("data").parent)
