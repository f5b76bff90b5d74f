"""How a connector signs its requests to the platform."""

import hmac
from email.utils import formatdate, mktime_tz, parsedate_tz

from ..timebase.moments import MINUTE, Instant

KEY_HEADER = "X-Punchbench-Key"
TIME_HEADER = "X-Punchbench-Time"
SIGNATURE_HEADER = "X-Punchbench-Signature"
TIME_TOLERANCE = 5 * MINUTE


def signature(secret: str, time: str, method: str, target: str, body: bytes) -> str:
    return hmac.digest(secret.encode(), f"{time}\n{method}\n{target}\n".encode(errors="replace") + body, "sha256").hex()


def signed_headers(key: str, secret: str, now: Instant, method: str, target: str, body: bytes) -> dict[str, str]:
    time = str(int(float(now)))
    return {KEY_HEADER: key, TIME_HEADER: time, SIGNATURE_HEADER: signature(secret, time, method, target, body)}


def format_http_date(instant: Instant) -> str:
    return formatdate(float(instant) // 1, usegmt=True)


def parse_http_date(text: str) -> Instant | None:
    try:
        fields = parsedate_tz(text)
        return None if fields is None else Instant(mktime_tz(fields))
    except (ValueError, OverflowError, IndexError):
        return None
