"""Self-signed certificates for servers, and the ways that a client can trust one."""

import asyncio
import hashlib
import re
import ssl
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from ipaddress import ip_address
from pathlib import Path

from .interface import LOOPBACK


@dataclass(frozen=True)
class Identity:
    certificate: str
    key: str

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(ssl.PEM_cert_to_DER_cert(self.certificate))


def fingerprint_of(certificate: bytes) -> str:
    return hashlib.sha256(certificate).hexdigest()


def peer_fingerprint(transport: asyncio.BaseTransport) -> str:
    return fingerprint_of(transport.get_extra_info("ssl_object").getpeercert(True))


def parse_fingerprint(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", digits := text.replace(":", "").lower()):
        raise ValueError("a SHA-256 fingerprint has 64 hex digits")
    return digits


@cache
def self_signed(name: str) -> Identity:
    """A certificate for loopback, made once for each name in a process."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    hosts = x509.SubjectAlternativeName([x509.DNSName("localhost"), x509.IPAddress(ip_address(LOOPBACK))])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(2099, 1, 1, tzinfo=UTC))
        .add_extension(hosts, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Identity(certificate.public_bytes(pem).decode(), private.decode())


def server_context_from(certificate: Path, key: Path | None = None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


@cache
def server_context(identity: Identity) -> ssl.SSLContext:
    with tempfile.TemporaryDirectory() as folder:  # the ssl module reads keys from files only
        path = Path(folder, "identity.pem")
        path.write_text(identity.key + identity.certificate)
        return server_context_from(path)


@cache
def verifying_context(authority: Path | None = None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=authority)


@cache
def pinning_context() -> ssl.SSLContext:
    """Accepts any certificate: the caller must compare its fingerprint before sending anything."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
