"""Every change. Each is served twice: to the pages' forms, with a redirect, and under /api, with JSON.

Importing a module adds its routes to the one blueprint.
"""

from docmining.web.actions import collection_changes, document_changes, group_changes  # noqa: F401
from docmining.web.actions.responses import blueprint

__all__ = ["blueprint"]
