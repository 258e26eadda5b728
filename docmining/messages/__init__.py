"""What the product tells its users: a code with parameters, put into words where it is shown.

Each module here holds one area's English wordings. A wording names the cause and the remedy.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from docmining.messages import output, reading, sorting, workspace

WORDINGS = reading.WORDINGS | sorting.WORDINGS | output.WORDINGS | workspace.WORDINGS


@dataclass(frozen=True)
class Message:
    code: str
    params: Mapping[str, str | int | float] = field(default_factory=dict)
    because: "Message | None" = None  # stands for {reason} in the wording

    def text(self, translate: Callable[[str], str] = str) -> str:
        reason = {"reason": self.because.text(translate)} if self.because else {}
        return translate(WORDINGS[self.code]).format_map({**self.params, **reason})
