"""The dashboard: static files that work from disk and under any path of any host."""

from transjury.dashboard.site import build_site

__all__ = ["build_site"]
