"""Servers and programs that tests run against."""

import os

import pytest


def missing(what):
    """Skip for want of a rig, except in `.ci/run`, which installs them all."""
    reason = f"{what} is not installed; .ci/run installs it"
    if os.environ.get("REQUIRE_RIGS"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)
