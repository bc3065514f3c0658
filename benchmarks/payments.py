"""Another person's writes during a ten-second payment in the shop, against their usual time."""

import os
import statistics
import tempfile
import time
from itertools import cycle
from pathlib import Path

from rig import Cluster, Server, handrail

from handrail.testing import Client

PRODUCT = {"productId": 123}
ROUNDS = 3
# The writes are timed for so many seconds of each payment's ten, and as long before it.
SECONDS = 7


def customer(server: Server) -> Client:
    person = Client(server.http()).open("/shop")
    person.submit("sign_in", {"account": "buyer"})
    return person.open("/shop")


def write_times(person: Client, seconds: float) -> list[float]:
    times, tools = [], cycle(["add_to_favorites", "remove_from_favorites"])
    until = time.perf_counter() + seconds
    while (start := time.perf_counter()) < until:
        assert person.call(next(tools), PRODUCT)["ok"]
        times.append(time.perf_counter() - start)
    return times


def measure(name: str, database: object) -> None:
    usual, during = [], []
    with handrail(database) as server:
        buyer, other = customer(server), customer(server)
        write_times(other, 1)
        for _ in range(ROUNDS):
            usual += write_times(other, SECONDS)
            preview = buyer.call("prepare_checkout", PRODUCT | {"quantity": 1})["data"]
            buyer.call("confirm_checkout", {"previewId": preview["previewId"]})
            assert buyer.confirm()["code"] == "IN_PROGRESS"
            during += write_times(other, SECONDS)
            assert buyer.outcome()["ok"]
    medians = [statistics.median(times) for times in (usual, during)]
    tails = [statistics.quantiles(times, n=100)[-1] for times in (usual, during)]
    print(
        f"{name}: during ÷ usual is {medians[1] / medians[0]:.2f} at the median "
        f"({medians[0] * 1000:.1f} ms usually) and {tails[1] / tails[0]:.2f} at p99. "
        f"The slowest of {len(during):,} writes took {max(during) * 1000:.0f} ms."
    )


def main() -> None:
    os.environ["HANDRAIL_SHOP_PAYMENTS"] = "slow"
    with tempfile.TemporaryDirectory() as folder:
        measure("SQLite", Path(folder, "shop.db"))
    with Cluster() as cluster:
        measure("PostgreSQL", cluster.new_database())


if __name__ == "__main__":
    main()
