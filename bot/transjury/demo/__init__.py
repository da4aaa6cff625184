"""The whole loop with no key and no network: real handlers, a local tracker, a scratch remote."""

from transjury.demo.walkthrough import NOTICE, run_demo

__all__ = ["NOTICE", "run_demo"]
