"""The comment that marks a picture as gatesim's own, and so as safe to replace.

It holds a checksum of the rest. A picture that someone has edited, or a document that one was
pasted into, therefore no longer counts as ours.
"""

import re
import struct
import zlib

_WORDS = b"Made by gatesim, checksum "
_CHECKSUM = re.compile(_WORDS + b"[0-9a-f]{8}")
_COMES_BEFORE = {
    "svg": b"</svg>",
    "html": b"</html>",
    "pdf": b"startxref",
    "png": b"\0\0\0\0IEND",
    "latex": b"\\end{tikzpicture}",
}


def signed(picture: bytes, format: str) -> bytes:
    if format not in _COMES_BEFORE:
        return picture
    head, ending, rest = picture.rpartition(_COMES_BEFORE[format])
    return head + _comment(b"%s%08x" % (_WORDS, zlib.crc32(picture)), format) + ending + rest


def is_signed(data: bytes, format: str) -> bool:
    texts = _CHECKSUM.findall(data)
    return bool(texts) and data == signed(data.replace(_comment(texts[-1], format), b""), format)


def png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _comment(text: bytes, format: str) -> bytes:
    if format == "png":
        return png_chunk(b"tEXt", b"Comment\0" + text)
    return b"<!-- %s -->\n" % text if format in ("svg", "html") else b"%% %s\n" % text
