"""Loading a folder of templates."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from transjury.bundled import bundled


def load_templates(folder: str, *, is_html: bool = False, trims: bool = True) -> Environment:
    """Return the templates in a folder under `templates/`.

    In HTML every value is escaped. With `trims`, a line that holds only a tag leaves no trace.
    """
    return Environment(
        loader=FileSystemLoader(bundled("templates") / folder),
        undefined=StrictUndefined,
        autoescape=is_html,
        trim_blocks=trims,
        lstrip_blocks=trims,
        optimized=False,  # folding constants takes longer than it saves
    )
