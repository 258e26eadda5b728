"""The other groups that parts of a comment are about."""

from docmining.stages.view import View
from docmining.values.results import Mention


def find_mentions(view: View) -> dict[int, tuple[Mention, ...]]:
    return {}
