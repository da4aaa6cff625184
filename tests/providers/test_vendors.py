"""A vendor is one file and one row. This file stands in for the vendor's."""

from pkgutil import resolve_name

import pytest

from tests.builders import entry
from transjury.setup.workflows import WORK, workflow_files
from transjury_providers import VENDORS, FatalError, Model, Price, Reply, Usage, Vendor, prices
from transjury_providers.connection import connect
from transjury_providers.endpoints import find_endpoint


class Shouter:
    """A translator with no SDK, which is priced by the character."""

    def __init__(self, model, environ):
        self.model = model
        self.endpoint = find_endpoint(model, environ)

    def check(self, today):
        pass

    def send(self, call):
        source = call.turns[-1].text.splitlines()[-1]
        usage = Usage(input=len(source), output=0)
        return Reply(source.upper(), usage=usage, cost=prices.cost(self.model, usage))


SHOUT = Vendor(
    name="shout",
    chat=f"{__name__}:Shouter",
    key_variable="SHOUT_KEY",
    fixed_price=Price(input=25, output=0),
)


def configure(store, provider):
    with store.config_path.open("a") as config:
        config.write(f"models:\n  loud: {{provider: {provider}, id: loud-1}}\n")


def test_a_new_row_is_configured_keyed_called_and_priced(cli, store, monkeypatch):
    monkeypatch.setitem(VENDORS, "shout", SHOUT)
    store.add_seeded("test", [entry("term-1", "inflation", "通胀")])
    configure(store, "Shout")
    words = ("--root", store.root, "benchmark", "model=loud", "batch=true")

    assert "needs the secret SHOUT_KEY" in cli(*words).output
    done = cli(*words, env={"SHOUT_KEY": "dummy"})
    assert done.exit_code == 0, done.output
    [output] = store.outputs
    assert (output.text, output.cost) == ("INFLATION", pytest.approx(9 * 25 / 1e6))
    assert "secrets.SHOUT_KEY" in workflow_files(store.config())[WORK]


@pytest.mark.parametrize("provider", ["mistral", "palabra"])
def test_config_takes_only_a_vendor_that_translates_text(provider, cli, store):
    configure(store, provider)
    done = cli("--root", store.root, "benchmark", "model=loud")
    assert done.exit_code == 2
    known = "anthropic, openai, gemini, deepl, command"
    assert f"must be one of {known}, not '{provider}'" in done.output


@pytest.mark.parametrize(
    ("provider", "reason"), [("mistral", "Unknown provider 'mistral'"), ("palabra", "speech alone")]
)
def test_no_vendor_falls_through_to_another(provider, reason, server):
    with pytest.raises(FatalError, match=reason):
        connect(Model(provider, "large", base_url=server.url), server.environ)


@pytest.mark.parametrize("vendor", VENDORS.values(), ids=VENDORS)
def test_every_row_names_real_protocols_and_a_priced_default(vendor):
    if vendor.chat:
        protocol = resolve_name(vendor.chat)
        assert hasattr(protocol, "send")
        assert hasattr(protocol, "submit") or not vendor.takes_batches
    for speech in vendor.speech:
        assert resolve_name(speech.path).takes
    if vendor.alias:
        assert prices.is_priced(Model(vendor.name, vendor.default_model))
