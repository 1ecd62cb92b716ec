"""Bytes as text, for every reader."""

from gatesim.model.errors import CircuitError, Place, Source

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_FIX = "Save it as plain text, in UTF-8."


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32 with a byte order mark, or Windows-1252. No byte is replaced."""
    text = data.decode() if data.isascii() else _beyond_ascii(data, name)
    if "\0" in text[:16]:
        raise CircuitError(f"{name} is not a text file", fix=_FIX)
    return text


def _beyond_ascii(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The threshold is out of reach, since logic symbols look like noise to the library.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    # Nearly any bytes are Windows-1252, and that must not hide a broken piece of UTF-8.
    for fit in fits:
        if fit.encoding != "cp1252" or data.decode(errors="ignore").isascii():
            return str(fit)
    escaped = data.decode(errors="surrogateescape")
    good = next(i for i, character in enumerate(escaped) if "\udc80" <= character <= "\udcff")
    before = Source(name, escaped[:good]).lines
    at = Place(Source(name, data.decode(errors="replace")), len(before), len(before[-1]) + 1)
    raise CircuitError("this byte is not UTF-8 text", at, _FIX)
