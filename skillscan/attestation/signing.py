"""Keys and DSSE envelopes. Only this module needs the `signing` extra."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from pydantic import BaseModel, Field, ValidationError

from skillscan.attestation.statement import Statement, parse_statement, statements_of
from skillscan.model.errors import UsageError
from skillscan.model.report import Report

try:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
    from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
    from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key
    from securesystemslib.dsse import Envelope
    from securesystemslib.exceptions import VerificationError
    from securesystemslib.signer import CryptoSigner, Key, Signer, SSlibKey  # type: ignore[attr-defined]
except ImportError as error:
    raise UsageError(
        "attestations need the `signing` extra: in skillscan's checkout, run `pipx install --force '.[signing]'`"
        " or `pip install '.[signing]'`"
    ) from error

PASSPHRASE_VARIABLE = "SKILLSCAN_KEY_PASSPHRASE"
_PAYLOAD_TYPE = "application/vnd.in-toto+json"
_LEAST_RSA_BITS = 2048


class _Signature(BaseModel):
    sig: str


class _Sealed(BaseModel):
    payload: str
    payload_type: str = Field(alias="payloadType")
    signatures: list[_Signature]


def load_signer(pem: bytes, passphrase: bytes | None = None) -> Signer:
    encrypted = b"ENCRYPTED" in pem
    if encrypted and not passphrase:
        raise UsageError(f"the key is encrypted; put its passphrase in {PASSPHRASE_VARIABLE}")
    try:
        private = load_pem_private_key(pem, passphrase if encrypted else None)
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        if encrypted:
            raise UsageError(f"the passphrase in {PASSPHRASE_VARIABLE} does not open the key") from error
        raise UsageError("not a private key in PEM, as `openssl genpkey` writes one") from error
    return CryptoSigner(private, _checked(private.public_key()))


def load_public_key(pem: bytes) -> Key:
    try:
        return _checked(load_pem_public_key(pem))
    except (ValueError, UnsupportedAlgorithm) as error:
        raise UsageError("not a public key in PEM, as `openssl pkey -pubout` writes one") from error


def attest(report: Report, signer: Signer) -> Iterator[str]:
    """An envelope for each skill that has a digest, as one line of JSON. Together they are an in-toto bundle."""
    for statement in statements_of(report, datetime.now(UTC).replace(microsecond=0)):
        envelope = Envelope(statement.to_payload(), _PAYLOAD_TYPE, {})
        envelope.sign(signer)
        yield json.dumps(envelope.to_dict())


def trusted_statements(bundle: bytes, keys: Sequence[Key]) -> list[Statement]:
    """Those of our statements that one of the keys has signed. No payload is parsed before its signature holds."""
    payloads = (_signed_payload(each, keys) for each in _envelopes(bundle) if each.payload_type == _PAYLOAD_TYPE)
    return [statement for payload in payloads if payload and (statement := parse_statement(payload))]


def _checked(key: PublicKeyTypes) -> SSlibKey:
    if not (
        isinstance(key, ed25519.Ed25519PublicKey)
        or (isinstance(key, ec.EllipticCurvePublicKey) and isinstance(key.curve, ec.SECP256R1))
        or (isinstance(key, rsa.RSAPublicKey) and key.key_size >= _LEAST_RSA_BITS)
    ):
        raise UsageError(f"the key must be Ed25519, ECDSA on P-256, or RSA of at least {_LEAST_RSA_BITS} bits")
    return SSlibKey.from_crypto(key)


def _envelopes(bundle: bytes) -> list[_Sealed]:
    """One envelope, however it is laid out, or one on each line."""
    if not bundle.strip():
        raise UsageError("the attestation is empty")
    try:
        return [_Sealed.model_validate_json(bundle)]
    except ValidationError:
        envelopes = []
    for number, line in enumerate(bundle.splitlines(), 1):
        try:
            envelopes += [_Sealed.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise UsageError(f"line {number} of the attestation is not a DSSE envelope") from error
    return envelopes


def _signed_payload(sealed: _Sealed, keys: Sequence[Key]) -> bytes | None:
    for key in keys:
        for signature in sealed.signatures:
            # In DSSE a key's id is an unsigned hint, but the library insists that it match.
            signatures = [{"keyid": key.keyid, "sig": signature.sig}]
            try:
                envelope = Envelope.from_dict({**sealed.model_dump(by_alias=True), "signatures": signatures})
                envelope.verify([key], threshold=1)
            except (ValueError, VerificationError):
                continue
            return envelope.payload
    return None
