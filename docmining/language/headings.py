"""Find the heading that a text gives itself."""


def find_heading(text: str) -> str | None:
    line, _, rest = text[:400].strip().partition("\n")
    line = line.strip()
    return line if rest and len(line) < 150 and line[-1] not in ".,;:" else None
