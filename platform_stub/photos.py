"""The pictures that come with punches."""

from base64 import b64decode

# How each kind of file starts, and the marker that a complete one ends with.
_KINDS = {"image/jpeg": (b"\xff\xd8\xff", b"\xff\xd9"), "image/png": (b"\x89PNG\r\n\x1a\n", b"IEND")}


def media_type(picture: bytes) -> str | None:
    return next((kind for kind, (head, end) in _KINDS.items() if picture.startswith(head) and end in picture), None)


def decode_photo(text: str, limit: int) -> bytes:
    """Raises ValueError, with the reason, for one that cannot be kept."""
    try:
        picture = b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise ValueError("corrupt: not base64") from None
    if len(picture) > limit:
        raise ValueError(f"oversized: {len(picture)} bytes, and the limit is {limit}")
    if not media_type(picture):
        raise ValueError("corrupt: not a whole JPEG or PNG")
    return picture
