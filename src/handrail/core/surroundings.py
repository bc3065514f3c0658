"""What the web framework lends to a site's functions while they run."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from handrail.core.errors import SetupError
from handrail.core.results import Refusal

T = TypeVar("T")
Async = Callable[[], Coroutine[Any, Any, T]]


class Surroundings:
    """As it stands it is work outside any request. Each host's visit fills it in."""

    @property
    def request(self) -> Any:
        """The framework's own request."""
        return None

    def wait(self, work: Async[T], call: Any) -> T:
        """Block the pipeline, and so keep its transaction, until an async function has ended."""
        raise SetupError("An async function cannot run outside a request. Use plain def.")

    def supply(
        self, function: Callable[..., Any], given: BaseModel, *, is_kept: bool
    ) -> Mapping[str, Any]:
        """The values of its dependencies. `is_kept` says whether what it does is to last."""
        return {}

    def refusal_for(self, error: Exception) -> Refusal | None:
        """The refusal that this is, if it is the framework's way of saying no."""
        return None
