"""The templates, as the pages and the HTML report use them."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from photod.text import counted, duration, file_size, printable
from photod.ui import report


def environment() -> Environment:
    return configured(Environment(loader=PackageLoader("photod.web"), autoescape=True))


def configured(templates: Environment) -> Environment:
    """Every value is escaped, and control codes and stray bytes in it are spelled out."""
    templates.undefined, templates.trim_blocks, templates.lstrip_blocks = StrictUndefined, True, True
    templates.finalize = lambda value: value if isinstance(value, Markup) else printable("" if value is None else value)
    templates.filters.update(counted=counted, duration=duration, file_size=file_size)
    templates.globals.update(report=report)
    return templates
