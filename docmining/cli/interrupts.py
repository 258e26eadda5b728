"""Making Ctrl-C, or a request to terminate, stop the command wherever it lands.

Python drops an exception raised in a finaliser or a callback, and libraries drop or rename one, above all while
they are being imported. So the interrupt is repeated until it has come through.
"""

import _thread
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_REPEAT_SECONDS = 0.05


class _Interrupt(KeyboardInterrupt):
    """After a plain KeyboardInterrupt inside exec(), caught or not, Python would replace our exit status."""


@contextmanager
def heeding_ctrl_c() -> Iterator[None]:
    """After Ctrl-C the block cleans up undisturbed, and whatever error ends it becomes click.Abort."""
    is_pressed = False

    def interrupt(number: int, _frame: object) -> None:
        nonlocal is_pressed
        if not is_pressed:
            is_pressed = True
            sys.unraisablehook = lambda _: None
            _thread.start_new_thread(_repeat, (number,))  # threading takes locks that the interrupted code may hold
        elif sys.exception():  # probably cleaning up; if not, the next repeat comes soon
            return
        raise _Interrupt

    _handle_with(interrupt)
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if is_pressed:
            raise click.Abort from error
        raise
    finally:
        stop_repeating()


def stop_repeating() -> None:
    """The command is ending. Another Ctrl-C now ends the process at once."""
    _handle_with(signal.SIG_DFL)


def _handle_with(handler: Callable[[int, object], None] | signal.Handlers) -> None:
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # a background job stays deaf to Ctrl-C
            signal.signal(number, handler)


def _repeat(number: int) -> None:
    while True:
        time.sleep(_REPEAT_SECONDS)
        _thread.interrupt_main(signal.Signals(number))  # does nothing once the handler is gone
