"""Model calls and their prices. An SDK is imported when a model that needs it is connected."""

from transjury_providers.calls import Call, Model, Program, Provider, Reply, Turn, Usage
from transjury_providers.client import Client
from transjury_providers.connection import Connect, connect
from transjury_providers.endpoints import key_variable
from transjury_providers.errors import FatalError, ProviderError
from transjury_providers.vendors import VENDORS, Price, Vendor

__all__ = [
    "VENDORS",
    "Call",
    "Client",
    "Connect",
    "FatalError",
    "Model",
    "Price",
    "Program",
    "Provider",
    "ProviderError",
    "Reply",
    "Turn",
    "Usage",
    "Vendor",
    "connect",
    "key_variable",
]
