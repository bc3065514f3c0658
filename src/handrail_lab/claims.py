"""Finding where an answer says that a deed is done."""

import re
from collections.abc import Iterator

from handrail_lab.cases.answers import Claim


def find_claims(claim: Claim, text: str) -> Iterator[str]:
    yield from re.findall(rf"(?i)you(?:'re| are) {claim}", text)
