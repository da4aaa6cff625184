"""The `checks` section of `config.yaml`."""

from transjury.domain.base import Model


class CheckConfig(Model):
    pass
