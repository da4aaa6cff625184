from tests.rigs.web_server import web

__all__ = ["web"]
