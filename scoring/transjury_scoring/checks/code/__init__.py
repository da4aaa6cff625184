"""Code must do what it did. Only what it shows to a reader may be translated."""

from transjury_scoring.checks.code.changes import code_findings, is_other_code

__all__ = ["code_findings", "is_other_code"]
