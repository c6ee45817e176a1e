"""A self-signed certificate that lasts for one run of the server. Viewers know it by its fingerprint alone."""

import secrets
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from common.errors import FatalError
from run.remote.address import fingerprint_of


def fresh_tls() -> tuple[ssl.SSLContext, str]:
    """The server's context, and the fingerprint."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Footplate")])
    lasting = now - timedelta(days=1), now + timedelta(days=365)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *lasting)
    certificate, password, pem = builder.sign(key, hashes.SHA256()), secrets.token_hex(32), serialization.Encoding.PEM
    locked = serialization.BestAvailableEncryption(password.encode())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    both = certificate.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked)
    try:
        with tempfile.TemporaryDirectory(prefix="footplate-") as folder:  # `ssl` takes a key only from a file.
            (file := Path(folder, "server.pem")).write_bytes(both)
            context.load_cert_chain(file, password=password)
    except OSError as error:
        raise FatalError(f"The server's certificate cannot be written: {error.strerror or error}.") from error
    return context, fingerprint_of(certificate.public_bytes(serialization.Encoding.DER))
