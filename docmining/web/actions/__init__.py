"""Every change. Each is served twice: to the pages' forms, with a redirect, and under /api, with JSON.

Importing a module adds its routes to the one blueprint.
"""

from docmining.web.actions import collections, documents, groups, review, sources  # noqa: F401
from docmining.web.actions.answering import blueprint

__all__ = ["blueprint"]
