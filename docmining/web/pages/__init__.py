"""The pages for browsing. They only read. Importing a module adds its routes to the one blueprint."""

from docmining.web.pages import document_page, figure_pages, grid, lists, overview, review_pages  # noqa: F401
from docmining.web.pages.frame import blueprint

__all__ = ["blueprint"]
