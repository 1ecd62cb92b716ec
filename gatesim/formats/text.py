"""Bytes as text, for every reader."""

from charset_normalizer import from_bytes

from gatesim.model.errors import CircuitError, Place, Source

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_FIX = "Save it as plain text, in UTF-8."


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32 with a byte order mark, or Windows-1252. No byte is replaced."""
    # The threshold is out of reach, since logic symbols look like noise to the library.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    # Nearly any bytes are Windows-1252, so that does not count for a file with some UTF-8 in it.
    texts = (str(fit) for fit in fits if fit.encoding != "cp1252" or not _has_utf8(data))
    if (text := next(texts, None)) is None:
        raise CircuitError("this byte is not UTF-8 text", _first_bad_byte(data, name), _FIX)
    if "\0" in text[:16]:
        raise CircuitError(f"{name} is not a text file", fix=_FIX)
    return text


def _has_utf8(data: bytes) -> bool:
    return not data.decode(errors="ignore").isascii()


def _first_bad_byte(data: bytes, name: str) -> Place:
    escaped = data.decode(errors="surrogateescape")
    good = next(i for i, character in enumerate(escaped) if "\udc80" <= character <= "\udcff")
    before = Source(name, escaped[:good]).lines
    return Place(Source(name, data.decode(errors="replace")), len(before), len(before[-1]) + 1)
