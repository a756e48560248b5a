"""Names as a plain keyboard types them, for comparing what a person wrote with what a file holds."""

import unicodedata

from anyascii import anyascii


def folded(text: str) -> str:
    """The text in lower case, with its letters in ASCII: `Michał Værum` is `michal vaerum`. Signs stay."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKC", text)
    return "".join(
        anyascii(part) if unicodedata.category(part)[0] in "LM" else part for part in parts
    ).lower()
