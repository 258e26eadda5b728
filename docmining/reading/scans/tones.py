def mend_tones(text: str) -> str:
    return text
