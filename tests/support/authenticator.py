"""A passkey in software, which can also answer wrongly in ways that a browser would not."""

import hashlib
import json
import secrets

import cbor2
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from webauthn.helpers import bytes_to_base64url

_PRESENT, _VERIFIED, _HAS_KEY = 0x01, 0x04, 0x40


class Authenticator:
    """`counts=False` never counts its signatures, as a passkey that syncs between devices."""

    def __init__(self, *, counts=True, id_length=16):
        self.id = secrets.token_bytes(id_length)
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.count, self._step = 0, int(counts)

    def create(self, ceremonies, **faults):
        options, point = ceremonies["create"], self.key.public_key().public_numbers()
        key = {1: 2, 3: -7, -1: 1, -2: point.x.to_bytes(32), -3: point.y.to_bytes(32)}
        client, data = self._facts("create", options, options["rp"]["id"], _HAS_KEY, **faults)
        data += bytes(16) + len(self.id).to_bytes(2) + self.id + cbor2.dumps(key)
        attestation = cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": data})
        return {"create": self._credential(clientDataJSON=client, attestationObject=attestation)}

    def get(self, ceremonies, **faults):
        options = ceremonies["get"]
        self.count += self._step
        client, data = self._facts("get", options, options["rpId"], 0, **faults)
        signature = self.key.sign(data + hashlib.sha256(client).digest(), ec.ECDSA(SHA256()))
        parts = {"clientDataJSON": client, "authenticatorData": data, "signature": signature}
        return {"get": self._credential(**parts)}

    def _facts(self, kind, options, domain, flags, origin="http://testserver", verified=True):
        client = {"type": f"webauthn.{kind}", "challenge": options["challenge"], "origin": origin}
        flags |= _PRESENT | (_VERIFIED if verified else 0)
        data = hashlib.sha256(domain.encode()).digest() + bytes([flags]) + self.count.to_bytes(4)
        return json.dumps(client).encode(), data

    def _credential(self, **parts):
        id = bytes_to_base64url(self.id)
        response = {name: bytes_to_base64url(part) for name, part in parts.items()}
        return {"id": id, "rawId": id, "type": "public-key", "response": response}
