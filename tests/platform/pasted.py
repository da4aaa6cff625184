from pathlib import Path


def pasted_workflow():
    """Return the workflow that the manual gives to translation repositories."""
    page = (Path(__file__).parents[2] / "docs" / "gate.md").read_text(encoding="utf-8")
    return page.split("```yaml\n")[1].split("```")[0]
