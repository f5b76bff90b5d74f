"""The picture that simulated cameras take: a real JPEG of one grey block."""

from functools import lru_cache

SIDE = 8  # pixels
_LONGEST_COMMENT = 65_000


def _segment(marker: int, content: bytes) -> bytes:
    return bytes((0xFF, marker)) + (len(content) + 2).to_bytes(2) + content


_ONE_CODE = b"\x01" + bytes(16)  # a Huffman table whose only symbol is zero
_HEAD = b"\xff\xd8" + _segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0")
_IMAGE = (
    _segment(0xDB, b"\0" + b"\1" * 64)
    + _segment(0xC0, bytes((8, 0, SIDE, 0, SIDE, 1, 1, 0x11, 0)))
    + _segment(0xC4, b"\x00" + _ONE_CODE)
    + _segment(0xC4, b"\x10" + _ONE_CODE)
    + _segment(0xDA, bytes((1, 1, 0, 0, 63, 0)))
    + b"\x3f\xff\xd9"
)


@lru_cache(maxsize=8)
def jpeg(at_least: int = 0) -> bytes:
    """Comments pad it to `at_least` bytes."""
    padding = b""
    while (missing := at_least - len(_HEAD + _IMAGE) - len(padding)) > 0:
        padding += _segment(0xFE, b"." * min(max(0, missing - 4), _LONGEST_COMMENT))
    return _HEAD + padding + _IMAGE
