"""Telling from a reading's messages what is left to recognise."""

from collections.abc import Iterable

from docmining.messages import Message


def needs_model(message: Message) -> bool:
    """Whether this reason for skipping, or this warning, would go away if the model were downloaded."""
    return message.code in ("scan_needs_model", "pages_need_model")


def has_unread_pages(warnings: Iterable[Message]) -> bool:
    return any(warning.code in ("pages_unread", "pages_need_model") for warning in warnings)
