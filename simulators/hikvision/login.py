"""Digest authentication, with a lockout for each address."""

import math
from typing import TYPE_CHECKING

from aiohttp import web

from ...wire.digest import credentials_match, parse_digest
from ...wire.hikvision import status
from ...wire.hikvision.documents import XML
from ...wire.hikvision.status import encode_user_check
from ..logins import Lockout, Nonces
from .calls import Reply
from .identity import realm

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision


class Login:
    __slots__ = ("_device", "_realm", "lockouts", "nonces")

    def __init__(self, device: "Hikvision") -> None:
        self._device = device
        self._realm = realm(device.terminal.serial)
        self.nonces = Nonces(device.terminal.serial)
        self.lockouts: dict[str | None, Lockout] = {}

    def _challenge(self, body: bytes) -> bytes:
        fields = f'qop="auth", realm="{self._realm}", nonce="{self.nonces.issue()}", stale="false", opaque=""'
        return self._device.framed(401, Reply(XML, body), f'WWW-Authenticate: Digest {fields}, domain="::"')

    def refusal(self, request: web.BaseRequest) -> bytes | None:
        """The 401 that a request has earned, if any. A nonce that is worn or unknown gets no new challenge."""
        terminal, firmware = self._device.terminal, self._device.firmware
        fields = parse_digest(request.headers.get("Authorization", ""))
        if fields is None:
            return self._challenge(encode_user_check())
        uses = self.nonces.use(fields.get("nonce", ""))
        if uses is None:
            return self._device.status_reply(status.NONCE_TOO_OLD, request.path)
        if firmware.nonce_uses != "unlimited" and uses > firmware.nonce_uses:
            return self._device.framed(401, Reply(XML, encode_user_check()))
        is_right = fields.get("uri") == request.raw_path and credentials_match(
            fields, terminal.username, terminal.password, self._realm, request.method
        )
        if is_right and not self.lockouts:
            return None
        lockout = self.lockouts.pop(request.remote, Lockout(terminal.time, firmware.lockout, firmware.lockout_for))
        if not lockout.seconds_left() and is_right:
            return None
        self.lockouts[request.remote] = lockout
        lockout.fail()
        if not is_right:
            terminal.witness.refused_login()
        locked_for = math.ceil(round(lockout.seconds_left(), 1))
        return self._challenge(encode_user_check(tries_left=lockout.tries_left(), locked_for=locked_for))
