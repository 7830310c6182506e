"""The text of a file."""

from math import inf
from pathlib import Path
from unicodedata import normalize

from exactmdp.errors import InputError
from exactmdp.limits import MAX_FILE_BYTES

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text, with \\n for line ends. Refuses a file that is missing, empty, binary or too large."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read the file: {getattr(error, 'strerror', error)}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    text = _decode(data)
    if text is None or "\0" in text:
        raise InputError(f"{path}: this is a binary file, or text in an unknown encoding. Save it as UTF-8 text.")
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")
    # What looks the same must read the same: é has two codings, and pasted text brings no-break spaces.
    return normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str | None:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # Imported only now, because it takes longer to load than a small model does to solve.
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=ENCODINGS, threshold=inf).best()
        return None if best is None else str(best)
