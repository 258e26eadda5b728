"""Wordings about asking a language model."""

WORDINGS = {
    "reply_unusable": (
        "The reply does not have the form that the prompt asks for, so nothing was changed. Use the whole reply, "
        "from the line REPLY to the line END, or ask a stronger model."
    ),
    "reply_to_other_prompt": (
        "The reply belongs to another prompt, or the documents have changed since. Nothing was changed. "
        "Copy the prompt anew and ask again."
    ),
    "reply_too_long": "A reply may have {most} characters. Use only the part from the line REPLY to the line END.",
    "advice_gone": "The draft is no longer here, or the groups have changed since it was shown. Look at it again.",
    "assistant_address": (
        "Give the assistant's address as in http://localhost:11434/v1, with no password or key in it."
    ),
    "assistant_needs_model": "Name the model that the assistant's server should use.",
    "assistant_not_allowed": (
        "This docmining is open to other computers, so it calls no server for them. Copy the prompt instead, "
        "or start docmining with --allow-private-urls."
    ),
    "assistant_unreachable": "{host} could not be reached. Check the address, and that the server is running.",
    "assistant_timeout": "{host} did not answer in {minutes} minutes. Try again, or choose a faster model.",
    "assistant_key": "{host} needs a key, or refused this one. Give it on the page, or in DOCMINING_ASSISTANT_KEY.",
    "assistant_not_found": (
        "{host} has no chat service at this address, or no model {model}. Check both: the address usually ends in /v1."
    ),
    "assistant_busy": "{host} says that its rate limit or your quota is used up. Wait a while, or check your account.",
    "assistant_refused": "{model} refused to answer. Try another model.",
    "assistant_context": "Even a few documents are too much for {model}. Give it a longer context, or use another.",
    "assistant_failed": "{host} answered with error {status}: {said}",
}
