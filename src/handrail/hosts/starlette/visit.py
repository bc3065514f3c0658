"""One request's cookies and headers, coming in and going out."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from starlette.requests import cookie_parser
from starlette.types import Scope

from handrail.core import refusals
from handrail.hosts.starlette.sessions import CookieVisitor, Session, Upload, browser_of
from handrail.web.policy import is_same_origin, negotiate_language
from handrail.web.tokens import is_current, is_sealed

if TYPE_CHECKING:
    from handrail.hosts.starlette.host import Host

Header = tuple[bytes, bytes]

_LANGUAGE = "handrail_language"
# The longest that browsers allow. The cookie outlives its session, which is then known as expired.
_LASTING = 400 * 86_400


class Visit:
    def __init__(self, host: "Host", scope: Scope) -> None:
        self._host = host
        self._scope = scope
        self.headers = {k.decode("latin-1"): v.decode("latin-1") for k, v in scope["headers"]}
        self.address: str = (scope.get("client") or ("",))[0]
        self.upload: Upload | None = None
        self._cookies = cookie_parser(self.headers.get("cookie", ""))
        self._outgoing: list[Header] = []
        self._visitor: CookieVisitor | None = None
        cookie = self._cookies.get(host._cookie, "")
        self.session = host._sessions.resume(cookie)
        self.came_back_late = self.session is None and host._sessions.recognises(cookie)
        translations = host._pipeline.site.translations
        wish = self._cookies.get(_LANGUAGE) or self.headers.get("accept-language", "")
        self.language = negotiate_language(translations, wish)

    def visitor(self) -> CookieVisitor:
        session = self.session or Session("", "", "", 0)
        visitor = CookieVisitor(session.id, session.person, session.csrf, self.language)
        visitor.address, visitor.upload = self.address, self.upload
        visitor.cookies = self.headers.get("cookie", "")
        self._visitor = visitor
        return visitor

    def admit(self) -> None:
        """Refuse a flood, and a call with no session."""
        if self._host._throttle:
            self._host._throttle.admit(self.session.id if self.session else None, self.address)
        if self.session is None:
            raise refusals.session_expired()

    def check_csrf(self, given: str, expected: str) -> None:
        if not is_same_origin(self.headers, self._host._pipeline.settings):
            raise refusals.csrf_invalid()
        self.refuse_earlier_session(given, expected)
        if not is_current(given, expected):
            raise refusals.csrf_invalid()

    def refuse_earlier_session(self, given: str, expected: str) -> None:
        """Tell a page that was opened in one of this browser's earlier sessions what happened."""
        if self.session is None or is_current(given, expected):
            return
        if is_sealed(self._host._pipeline.signer, given, browser_of(self.session.id)):
            raise refusals.session_replaced()

    def start_session(self, person: str | None = None) -> None:
        cookie = self._cookies.get(self._host._cookie, "")
        self.session = self._host._sessions.start(cookie, person)

    def choose_language(self, tag: str) -> None:
        if language := self._host._pipeline.site.translations.match(tag):
            self.language = language
            self._set_cookie(_LANGUAGE, language, _LASTING, path="/")

    def leave_notice(self, notice: str) -> None:
        signed = self._host._pipeline.signer.sign("notice", notice)
        self._set_cookie(f"{self._host._cookie}_notice", signed, 60)

    def take_notice(self) -> str:
        name = f"{self._host._cookie}_notice"
        if name not in self._cookies:
            return ""
        self._set_cookie(name, "", 0)
        return self._host._pipeline.signer.unsign("notice", self._cookies[name]) or ""

    def cookie_headers(self) -> Iterable[Header]:
        session, verified = self.session, self._visitor and self._visitor.verified
        # Renewed unchecked, an ended session's cookie would outlast the row that ends it.
        if not session or (session.seen_at and not verified):
            return self._outgoing
        if renewed := self._host._sessions.renewal(session):
            self._set_cookie(self._host._cookie, renewed, _LASTING)
        return self._outgoing

    def _set_cookie(self, name: str, value: str, seconds: int, path: str = "") -> None:
        base_url = self._host._pipeline.settings.base_url or ""
        secure = self._scope["scheme"] == "https" or base_url.startswith("https:")
        cookie = (
            f"{name}={value}; Path={path or self._host._base or '/'}; Max-Age={seconds}; "
            f"HttpOnly; SameSite=Lax{'; Secure' if secure else ''}"
        )
        self._outgoing.append((b"set-cookie", cookie.encode()))
