"""A model named by a provider and an id, as in a suite. The environment gives its address."""

from collections.abc import Mapping

from transjury.records.errors import UserError
from transjury_providers import Model, key_variable
from transjury_providers.endpoints import setting
from transjury_providers.vendors import COMPATIBLE, COMPATIBLE_KEY_VARIABLE, Vendor, find_vendor

_COMPATIBLE_URL_VARIABLE = "OPENAI_COMPATIBLE_BASE_URL"


class NotSetUpError(UserError):
    """This machine lacks a key, an address or an extra, which says nothing about the model."""


def model_at(provider: str, model_id: str, environ: Mapping[str, str]) -> Model:
    """Return the model with this id at a vendor, or at the user's own compatible server."""
    vendor = vendor_behind(provider)
    if provider != COMPATIBLE:
        return Model(vendor.name, model_id)
    url = setting(environ, _COMPATIBLE_URL_VARIABLE)
    if not url:
        raise NotSetUpError(f"{_COMPATIBLE_URL_VARIABLE} is not set.")
    has_key = bool(setting(environ, COMPATIBLE_KEY_VARIABLE))
    return Model(vendor.name, model_id, url, COMPATIBLE_KEY_VARIABLE if has_key else None)


def vendor_behind(provider: str) -> Vendor:
    """Return the vendor whose protocols a provider speaks."""
    return find_vendor("openai" if provider == COMPATIBLE else provider)


def require_key(model: Model, environ: Mapping[str, str]) -> None:
    """Raise `NotSetUpError` if the model needs a key that the environment lacks."""
    variable = key_variable(model)
    if variable and not setting(environ, variable):
        raise NotSetUpError(f"{variable} is not set.")
