"""Model calls and their prices. An SDK is imported when a model that needs it is connected."""

from transjury_providers.calls import Call, Model, Price, Provider, Reply, Turn, Usage
from transjury_providers.client import Client
from transjury_providers.connection import Connect, connect
from transjury_providers.errors import FatalError, ProviderError

__all__ = [
    "Call",
    "Client",
    "Connect",
    "FatalError",
    "Model",
    "Price",
    "Provider",
    "ProviderError",
    "Reply",
    "Turn",
    "Usage",
    "connect",
]
