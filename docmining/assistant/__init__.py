"""A language model drafts the filing scheme: the prompt, the reader of replies, and the call to a server."""
