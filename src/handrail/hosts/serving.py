"""The one sequence by which every host serves a tool, a form, an upload or a decision."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from handrail.core import assisting, pipeline, refusals
from handrail.core.call import Call
from handrail.core.ports import Job, Visitor
from handrail.core.replies import Reply
from handrail.core.results import Refusal
from handrail.core.surroundings import Surroundings
from handrail.core.turns import Turn
from handrail.hosts.effects.driver import EffectDriver
from handrail.hosts.effects.waiting import see_through
from handrail.hosts.throttle import Throttle
from handrail.web.effect_pages import effect_page
from handrail.web.exchange import Exchange
from handrail.web.messages import Body, HttpRequest, HttpResponse
from handrail.web.origins import credentials_in, is_allowed_origin, is_same_origin
from handrail.web.tokens import is_current, is_sealed
from handrail.web.uploads import Multipart, UploadRoute, read_with

T = TypeVar("T")


class Visit(Surroundings, ABC):
    """One request, as its host knows it. An adapter fills this in with its framework's ways."""

    address: str  # the client's
    scheme: str
    effects: EffectDriver
    bearer = ""  # the token that it goes by, if it does not go by cookies

    @abstractmethod
    def session(self) -> str:
        """A secret that only this browser's requests carry, or "" if it has none."""

    @abstractmethod
    def start_session(self) -> None: ...

    @abstractmethod
    def visitor(self) -> Visitor:
        """Who is calling. This may need the database, and so may fail."""

    @abstractmethod
    def nobody(self) -> Visitor:
        """Someone to answer, in the request's language, when it is not known who is calling."""

    @abstractmethod
    def as_assistant(self, user: Any) -> Visitor:
        """Make the request this user's, or with None nobody's, whatever cookies came with it."""

    def accepts_token(self, token: str) -> bool:
        """Whether the site's own CSRF protection, if it has one, accepts its part of the token."""
        return not token

    def session_ending(self, token: str, visitor: Visitor, request: HttpRequest) -> Refusal | None:
        """What became of the earlier session that had this token. None if it was another's."""
        return refusals.session_replaced()

    @abstractmethod
    async def run(self, job: Job[T]) -> T:
        """Run it in a transaction of its own, and commit a write before returning."""

    async def run_beforehand(self, job: Job[None]) -> None:
        """Run a read that comes before the request's own job."""
        await self.run(job)

    async def off_loop(self, work: Callable[[], T]) -> T:
        """Do something that blocks."""
        return work()

    @abstractmethod
    async def read_multipart(self, max_body: int) -> Multipart:
        """The body, by the framework's own parser. Refuses one that is broken or too large."""

    def succeeded(self) -> None:
        """Hear that the request's last word is a success."""

    @abstractmethod
    def failed(self, error: Exception) -> Exception:
        """Hear that the request failed, and give the error that its caller is to be told of."""

    @abstractmethod
    def render(self, call: Call, name: str, context: dict[str, Any]) -> str:
        """The site's own template of that name, or else the default."""


async def serve(visit: Visit, exchange: Exchange, throttle: Throttle | None) -> HttpResponse:
    """Keeps: the site's code runs only for a page of this session, and every caller gets a result.

    The cheapest check comes first. A flood is refused before anyone is looked up. A caller with no
    session is told so, and is given no new one, as whom a retry would then act. A forged request
    never reaches a handler, and a file is read only from someone who may send it.
    """
    turn = None
    try:
        if throttle:
            throttle.admit(visit.session(), visit.address)
        if exchange.asks_manifest:
            _admit_as_a_page(visit, exchange)
        if exchange.opens_link and not visit.session():
            visit.start_session()
        if not visit.session():
            raise refusals.session_expired()
        turn = exchange.turn_of(visit.visitor())
        turn.surroundings = visit
        exchange.check_size()
        await _refuse_assistants(visit, exchange, turn)
        ending = _check_origin_and_token(visit, exchange, turn)
        if ending:
            job = _for_earlier_session(exchange, turn, ending)
        else:
            if exchange.upload:
                await _receive_file(visit, exchange, turn, exchange.upload)
            job = exchange.job(turn)
            read = exchange.upload.action.read_upload if exchange.upload else None
            if read and turn.upload:
                turn.upload = await visit.off_loop(partial(read_with, read, turn.upload))
        reply = await visit.run(job)
        if reply.running and (reply.committed or reply.repeats):
            accepted = exchange.request.headers.get("accept", "")
            live = turn.via == "tool" or "application/json" in accepted
            reply = await see_through(visit, turn, reply, live=live)
        if reply.result["ok"]:
            visit.succeeded()
        return _respond(visit, exchange, turn, reply)
    except Exception as error:
        turn = turn or exchange.turn_of(visit.nobody())
        turn.surroundings = visit
        reply = exchange.failure(visit.failed(turn.refusal_for(error) or error))
        return exchange.respond(turn, reply, partial(visit.render, turn.call))


def _respond(visit: Visit, exchange: Exchange, turn: Turn, reply: Reply) -> HttpResponse:
    render = partial(visit.render, turn.call)
    response = exchange.respond(turn, reply, render)
    if isinstance(response, Body):
        return response
    return effect_page(turn, reply, render, posted=exchange.request.method == "POST") or response


def _admit_as_a_page(visit: Visit, exchange: Exchange) -> None:
    """The manifest holds the CSRF token, so no other origin reads it, whatever the site's CORS."""
    headers, settings = exchange.request.headers, exchange.mount.settings
    if not _is_from_the_site(visit, exchange):
        lacks_token = is_allowed_origin(headers, settings)
        raise refusals.sign_in_required() if lacks_token else refusals.csrf_invalid()
    if not visit.session():
        visit.start_session()


async def _refuse_assistants(visit: Visit, exchange: Exchange, turn: Turn) -> None:
    """The site's own sign-in may well take an assistant's token for the person."""
    remote = exchange.mount.site.remote
    words = credentials_in(exchange.request.headers) if remote and remote.user else []
    if words:
        refuse = partial(assisting.refuse_assistant, turn, words)
        await visit.run_beforehand(pipeline.look(turn, refuse, slow=True))


def _is_from_the_site(visit: Visit, exchange: Exchange) -> bool:
    headers, settings = exchange.request.headers, exchange.mount.settings
    if visit.bearer and is_allowed_origin(headers, settings):
        return True
    return is_same_origin(headers, settings)


def _check_origin_and_token(visit: Visit, exchange: Exchange, turn: Turn) -> Refusal | None:
    """Raise for a forged post. For a page of an earlier session, give how that session ended."""
    request = exchange.request
    posts = request.method == "POST"
    if posts and not _is_from_the_site(visit, exchange):
        raise refusals.csrf_invalid()
    given, expected = exchange.tokens(turn)
    # A token is ours, and then a dot and the site's own, where the site has one.
    ours, _, theirs = given.partition(".")
    if is_current(ours, expected.partition(".")[0]):
        # An upload's token stands alone, since the site's own is in the body, which is unread.
        needs_theirs = posts and not (exchange.upload or visit.bearer)
        if needs_theirs and not visit.accepts_token(theirs):
            raise refusals.csrf_invalid()
        return None
    ending = None
    if is_sealed(turn.signer, ours, turn.visitor.browser):
        ending = visit.session_ending(ours, turn.visitor, request)
    if posts and not ending:
        raise refusals.csrf_invalid()
    return ending


def _for_earlier_session(exchange: Exchange, turn: Turn, ending: Refusal) -> Job[Reply]:
    """Such a page may hear that its commit worked, since that may be what ended the session."""
    if not exchange.confirmation:
        raise ending
    replayed = exchange.request.method == "POST"
    return pipeline.outcome_for_earlier_session(turn, exchange.confirmation, ending, replayed)


async def _receive_file(visit: Visit, exchange: Exchange, turn: Turn, route: UploadRoute) -> None:
    if exchange.request.method != "POST":
        raise refusals.no_such_action()
    turn.call.state = exchange.binding().state
    await visit.run_beforehand(pipeline.look(turn, partial(turn.authorise, route.action)))
    route.check_headers(exchange.request.headers)
    exchange.take_multipart(turn, await visit.read_multipart(route.max_body))
