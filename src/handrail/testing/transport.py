"""A GET and a POST, in the words of each framework's test client."""

from collections.abc import Mapping
from typing import Any


def get(http: Any, path: str, headers: Mapping[str, str] | None = None) -> Any:
    if _comes_from(http, "django"):
        return http.get(path, follow=True, headers=headers)
    return http.get(path, follow_redirects=True, headers=headers)


def post(http: Any, url: str, body: str, headers: Mapping[str, str]) -> Any:
    if _comes_from(http, "django"):
        return http.post(url, body, content_type=headers["Content-Type"], headers=headers)
    if _comes_from(http, "werkzeug"):
        return http.post(url, data=body, headers=headers)
    return http.post(url, content=body, headers=headers)


def _comes_from(http: object, package: str) -> bool:
    # By name, since none of them need be installed.
    return any(kind.__module__.partition(".")[0] == package for kind in type(http).__mro__)
