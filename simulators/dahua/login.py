"""Digest authentication, which comes before routing."""

import hashlib
import math
from urllib.parse import unquote

from ...wire.dahua import cgi
from ...wire.dahua.firmware import DahuaFirmware
from ...wire.digest import credentials_match, parse_digest
from ..logins import Lockout, Nonces
from ..terminal import Terminal


class Login:
    __slots__ = ("_firmware", "_opaque", "_realm", "_terminal", "lockout", "locks", "nonces")

    def __init__(self, terminal: Terminal, firmware: DahuaFirmware) -> None:
        self._terminal = terminal
        self._firmware = firmware
        seed = hashlib.sha512(terminal.serial.encode()).hexdigest()
        self._realm, self._opaque = f"Login to {seed[:32]}", seed[32:72]
        self.nonces = Nonces(terminal.serial)
        self.locks = firmware.lockout
        self.lockout = Lockout(terminal.time, 3, 1800)

    def challenge(self, body: bytes = b"") -> bytes:
        return cgi.challenge(self._realm, self.nonces.issue(decimal=True), self._opaque, body)

    def refusal(self, method: str, target: str, authorization: str) -> bytes | None:
        """None lets the request in. Only a wrong password under a good nonce counts as a failed login."""
        terminal, firmware = self._terminal, self._firmware
        fields = parse_digest(authorization)
        use = self.nonces.use(fields.get("nonce", "")) if fields else None
        if not fields or use is None or (use > 1 and firmware.one_use_nonce):
            return self.challenge()
        signed = fields.get("uri", "")
        if signed != target and (firmware.digest_uri == "exact" or unquote(signed) != unquote(target)):
            return self.challenge()
        is_right = credentials_match(fields, terminal.username, terminal.password, self._realm, method)
        if not is_right:
            terminal.witness.refused_login()
        if seconds := self.lockout.seconds_left():
            return cgi.locked(math.ceil(seconds))
        if is_right:
            self.lockout.succeed()
            return None
        if self.locks:
            self.lockout.fail()
        return self.challenge(cgi.WRONG_PASSWORD) if firmware.bad_password == 401 else cgi.reply("", 403)
