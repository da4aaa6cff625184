"""The clients of one command. Each model has one, so all calls to it share its rate limit."""

import threading
from collections.abc import Iterable
from datetime import date

from transjury.records.errors import UserError
from transjury_providers import Client, Connect, FatalError, Model


class Clients:
    """Opens each client when it is first needed. Safe to share between threads."""

    def __init__(self, connect: Connect, today: date) -> None:
        self.connect = connect
        self.today = today
        self._by_model: dict[Model, Client] = {}
        self._refusals: dict[Model, str] = {}
        self._opening = threading.Lock()
        self._in_use: set[Client] = set()
        self._stop_reason = ""

    def get(self, model: Model) -> Client:
        """Return a model's client. Raises `UserError` if it has no key or is not served. Free."""
        with self._opening:
            if model not in self._by_model and model not in self._refusals:
                self._open(model)
        if model in self._refusals:
            raise UserError(self._refusals[model])
        return self._by_model[model]

    def check(self, models: Iterable[Model]) -> None:
        """Open these models' clients, and name every model's problem at once."""
        problems: list[str] = []
        for model in dict.fromkeys(models):
            try:
                self.get(model)
            except UserError as error:
                problems += error.problems
        if problems:
            raise UserError(*problems)

    def track(self, client: Client) -> None:
        """Have `stop` reach a client, even if it was called earlier."""
        self._in_use.add(client)
        if self._stop_reason:
            client.stop(self._stop_reason)

    def stop(self, reason: str) -> None:
        """Send no more calls, not even those that are waiting out a rate limit."""
        self._stop_reason = self._stop_reason or reason
        for client in self._in_use.copy():
            client.stop(self._stop_reason)

    def _open(self, model: Model) -> None:
        try:
            client = Client(model, self.connect(model))
            client.check(self.today)
        except FatalError as error:
            self._refusals[model] = str(error)
        else:
            self._by_model[model] = client
