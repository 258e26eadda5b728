"""The limit on a picture's size, wherever the picture lies."""

from docmining import limits
from docmining.errors import UnreadableError


def check_pixels(width: int, height: int) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise too_many_pixels()


def too_many_pixels() -> UnreadableError:
    return UnreadableError("picture_too_big", millions=limits.PICTURE_PIXELS // 10**6)
