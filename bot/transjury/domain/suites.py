"""Regression suites: the compact history that is committed."""

from pydantic import AwareDatetime

from transjury.domain.base import Id, Record


class SuiteRun(Record):
    id: Id
    at: AwareDatetime
