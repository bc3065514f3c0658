"""Catch the request that a page is about to send, so that a later release can receive it."""


class _Withheld(Exception):
    pass


def withheld(person, step, *arguments, **keywords):
    """The request of this step of a test client. It never reaches the server."""

    def stop(request):
        raise _Withheld(request)

    person.http.event_hooks = {"request": [stop]}
    try:
        step(*arguments, **keywords)
    except _Withheld as caught:
        return described(caught.args[0])
    finally:
        person.http.event_hooks = {}
    raise AssertionError("The step sent nothing")


def described(request):
    kept = ("accept", "content-type", "cookie", "idempotency-key", "x-csrf-token", "handrail-shown")
    return {
        "url": request.url.raw_path.decode(),
        "headers": {name: request.headers[name] for name in kept if name in request.headers},
        "body": request.content.decode(),
    }


def used_key(person, tool, given, other):
    first = person.call(tool, given, key="a-used-key")
    assert first["ok"], first
    return {
        "first": first,
        "same": described(person.response.request),
        "other": withheld(person, person.call, tool, other, key="a-used-key"),
    }
