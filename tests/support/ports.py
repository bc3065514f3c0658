import atexit
import socket


def free_port():
    """A loopback port that is the caller's until the tests end, also between two servers on it.

    It stays bound, so the kernel gives it to nobody else. Nothing listens, so connections are
    refused, and a server that asks for it by number with SO_REUSEADDR gets it.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    atexit.register(holder.close)
    return holder.getsockname()[1]
