"""The errors that users can meet and act on."""

from docmining.messages import Message


class DocminingError(Exception):
    """A job cannot be done. `message` holds the code and parameters of the explanation."""

    def __init__(self, code: str, because: Message | None = None, /, **params: str | int | float) -> None:
        super().__init__(code)
        self.message = Message(code, params, because)

    def __str__(self) -> str:
        return self.message.text()


class UsageError(DocminingError, ValueError):
    """The options are wrong whatever the documents hold."""


class UnreadableError(DocminingError):
    """One input cannot be used. It is listed as skipped, and the rest go on."""


class NotFoundError(DocminingError):
    """The collection, group, document, job or edit is not there, or no longer."""


class ConflictError(DocminingError):
    """The request does not suit the groups or the collection as they are now."""


def require_one_of(setting: str, value: object, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise UsageError("unknown_setting", setting=setting, value=str(value), allowed=", ".join(allowed))
