"""Asking a server about the whole sample, in as many parts as its model needs."""

from dataclasses import replace
from functools import partial

from docmining.assistant.chat import Assistant
from docmining.assistant.prompts import Prompt
from docmining.assistant.replies import read_reply
from docmining.errors import DocminingError
from docmining.values.arrangement import Advice
from docmining.values.progress import Progress

_SMALLEST_PART = 8  # documents; fewer show too little to draft a scheme from
_SIGNS_OF_TOO_LONG = "assistant_context", "reply_unusable", "reply_to_other_prompt"


def consult(assistant: Assistant, prompt: Prompt, advice: Advice, progress: Progress) -> Advice:
    """Add to some advice. Each part is told of the folders that the earlier ones made.

    A server does not say how long a prompt it takes, and some cut one silently. So a part that fails is halved.
    """
    lines, done, size = list(prompt.lines.items()), 0, len(prompt.lines)
    while done < len(lines):
        folders = tuple(dict.fromkeys(prompt.folders + advice.folders))
        part = replace(prompt, lines=dict(lines[done : done + size]), folders=folders)
        try:
            reply = assistant.ask(part.text, partial(progress, "asking", done, len(lines)))
            advice = advice.joined(read_reply(reply, part.code, list(part.lines)))
            done += len(part.lines)
        except DocminingError as error:
            size = len(part.lines) // 2
            if error.message.code not in _SIGNS_OF_TOO_LONG or size < _SMALLEST_PART:
                raise
    return advice
