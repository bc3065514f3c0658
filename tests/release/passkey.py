"""A passkey in software. Its key comes from a fixed number, so it is the same in every run."""

import hashlib
import json

import cbor2
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from webauthn.helpers import bytes_to_base64url

from .outside import ORIGIN

_ID = b"a test's passkey"
_KEY = ec.derive_private_key(1234567890, ec.SECP256R1())
_PRESENT_AND_VERIFIED, _HAS_KEY = 0x05, 0x40


def enrolment(options):
    asked, point = options["create"], _KEY.public_key().public_numbers()
    key = {1: 2, 3: -7, -1: 1, -2: point.x.to_bytes(32), -3: point.y.to_bytes(32)}
    data = _authenticator_data(asked["rp"]["id"], _PRESENT_AND_VERIFIED | _HAS_KEY, count=0)
    data += bytes(16) + len(_ID).to_bytes(2) + _ID + cbor2.dumps(key)
    attestation = cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": data})
    client = _client_data("create", asked)
    return _answer("create", clientDataJSON=client, attestationObject=attestation)


def assertion(options, count):
    asked = options["get"]
    client = _client_data("get", asked)
    data = _authenticator_data(asked["rpId"], _PRESENT_AND_VERIFIED, count)
    signature = _KEY.sign(data + hashlib.sha256(client).digest(), ec.ECDSA(SHA256()))
    return _answer("get", clientDataJSON=client, authenticatorData=data, signature=signature)


def _client_data(kind, asked):
    facts = {"type": f"webauthn.{kind}", "challenge": asked["challenge"], "origin": ORIGIN}
    return json.dumps(facts).encode()


def _authenticator_data(domain, flags, count):
    return hashlib.sha256(domain.encode()).digest() + bytes([flags]) + count.to_bytes(4)


def _answer(kind, **parts):
    id = bytes_to_base64url(_ID)
    response = {name: bytes_to_base64url(part) for name, part in parts.items()}
    return json.dumps({kind: {"id": id, "rawId": id, "type": "public-key", "response": response}})
