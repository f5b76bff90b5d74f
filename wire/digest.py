"""HTTP Digest authentication (MD5, qop=auth), for both ends."""

import hashlib
import hmac
import os
import re
from collections.abc import Mapping
from functools import lru_cache

_FIELD = re.compile(r'([A-Za-z]{1,16})=(?:"([^"]*)"|([^\s,]*))')


def parse_digest(header: str) -> dict[str, str] | None:
    """The fields of a challenge or of credentials; None for any other scheme."""
    if header[:7].lower() != "digest ":
        return None
    return {name.lower(): quoted or bare for name, quoted, bare in _FIELD.findall(header, 7)}


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()


_repeated_md5 = lru_cache(maxsize=4096)(_md5)  # for the two parts that a poller sends again and again


def digest_response(
    user: str, password: str, realm: str, nonce: str, count: str, cnonce: str, method: str, uri: str
) -> str:
    secret, request = _repeated_md5(f"{user}:{realm}:{password}"), _repeated_md5(f"{method}:{uri}")
    return _md5(f"{secret}:{nonce}:{count}:{cnonce}:auth:{request}")


def credentials_match(fields: Mapping[str, str], user: str, password: str, realm: str, method: str) -> bool:
    """Checks the arithmetic over the `uri` as the header gives it. The nonce is the caller's to judge."""
    nonce, count, cnonce = fields.get("nonce", ""), fields.get("nc", ""), fields.get("cnonce", "")
    expected = digest_response(user, password, realm, nonce, count, cnonce, method, fields.get("uri", ""))
    given = fields.get("response", "").encode(errors="replace")
    return fields.get("username") == user and hmac.compare_digest(expected.encode(), given)


class DigestSigner:
    """Signs requests under one challenge."""

    def __init__(self, user: str, password: str, challenge: Mapping[str, str]) -> None:
        self._user = user
        self._password = password
        self._realm = challenge.get("realm", "")
        self._nonce = challenge.get("nonce", "")
        self._opaque = f', opaque="{challenge["opaque"]}"' if "opaque" in challenge else ""
        self._cnonce = os.urandom(8).hex()
        self.uses = 0

    def header(self, method: str, uri: str) -> str:
        self.uses += 1
        count = f"{self.uses:08x}"
        response = digest_response(
            self._user, self._password, self._realm, self._nonce, count, self._cnonce, method, uri
        )
        return (
            f'Digest username="{self._user}", realm="{self._realm}", nonce="{self._nonce}", uri="{uri}", '
            f'response="{response}", qop=auth, nc={count}, cnonce="{self._cnonce}"{self._opaque}'
        )
