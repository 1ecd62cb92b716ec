import pytest

from gatesim import CircuitError
from gatesim.formats.text import decode


@pytest.mark.parametrize("text", ["", "a,b", "×", "∧⊕′≥ ¬¬¬", "\x01é\x02", "año €5", "é" * 9000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("text", ["ñ", "año,€", "größe;“a”", "1,2\n" * 9000 + "ñ"])
def test_windows_1252(text):
    assert decode(text.encode("cp1252"), "f") == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("año\nθ".encode()[:-1], "f:2:1: this byte is not UTF-8"),
        ("a\nb".encode("utf-8-sig") + b"\xe9", "f:2:2: this byte is not UTF-8"),
        (b"a\x81", "f:1:2: this byte is not UTF-8"),
        ("a,b".encode("utf-16")[:-1], "f is not a text file"),
        (b"PK\3\4\x14\0\0\0", "f is not a text file"),
    ],
)
def test_damaged_bytes_are_refused(data, message):
    with pytest.raises(CircuitError, match=message):
        decode(data, "f")
