"""The server is killed again and again, while visitors retry as the browser runtime does."""

import itertools
import os
import random
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from support.commands import run
from support.events import ATTENDEE, CANCEL, PREPARE
from support.faults import Server, add_event, read_outcome
from support.sites import eventually
from support.tiers import SCALE, SEED, sized

KILLS, VISITORS = sized(3, full=20 * SCALE), 8

# Like a service manager. Forking after the imports spares each start more than a second.
RESTART_FOR_EVER = """
import os, handrail_sites.cli, handrail_sites.operations.workers
while server := os.fork():
    os.write(1, b"Started %d\\n" % server)
    os.waitpid(server, 0)
handrail_sites.cli.main()
"""


class Restarting(Server):
    program = ("-c", RESTART_FOR_EVER)

    def crash(self):
        """`kill -9`, and wait until the next process serves."""
        victim = eventually(self._started)[-1]
        worker = Path(f"/proc/{victim}/task/{victim}/children").read_text()
        for process in (worker, victim):
            os.kill(int(process), signal.SIGKILL)
        eventually(lambda: self._started()[-1] != victim)
        self.wait_until_ready()

    def _started(self):
        return re.findall(r"Started (\d+)\n", self.log)


class Crowd:
    """Visitors who save, register and sometimes cancel, and keep what they were told."""

    def __init__(self, site, event):
        self.site, self.event = site, event
        self.is_up, self.is_over = threading.Event(), threading.Event()
        self.saves, self.registrations, self.cut_off = [], {}, []
        self._numbers = itertools.count()

    def keep_visiting(self):
        while not self.is_over.is_set():
            number = next(self._numbers)
            person = self._answered(self.site.person, f"/events/{self.event}")
            with_seat = ATTENDEE | {"email": f"person{number}@example.com"}
            for key in range(3):
                self._save(person, key)
            self._answered(person.open, f"/events/{self.event}/register")
            id = self._confirm(person, PREPARE, with_seat)["registrationId"]
            self.registrations[id] = "active"
            if number % 2:
                self._answered(person.open, "/registrations")
                assert not self._confirm(person, CANCEL, {})["alreadyCancelled"]
                self.registrations[id] = "cancelled"
            person.http.close()

    def _save(self, person, key):
        result = self._answered(person.call, "save_event", {"event_id": self.event}, key=f"k{key}")
        assert result["data"]["alreadySaved"] == (key > 0)
        self.saves.append(key)

    def _confirm(self, person, tool, input):
        assert self._answered(person.call, tool, input)["code"] == "CONFIRMATION_REQUIRED"
        while True:
            result = self._attempt(person.confirm)
            # The killed server's commit may land between our reading and our next try.
            if result is None or result.get("reason") == "CONFIRMATION_INTENT_INVALID":
                result = self._answered(read_outcome, person)
            if result["code"] != "CONFIRMATION_REQUIRED":
                assert result["ok"], result
                return result["data"]

    def _answered(self, request, *arguments, **options):
        while (answer := self._attempt(request, *arguments, **options)) is None:
            pass
        return answer

    def _attempt(self, request, *arguments, **options):
        assert self.is_up.wait(180)
        try:
            answer = request(*arguments, **options)
        except httpx.TransportError as error:
            if error.request.method == "POST" and not isinstance(error, httpx.ConnectError):
                self.cut_off.append(error.request.url.path)
            return None
        return None if isinstance(answer, dict) and answer.get("retryable") else answer


def test_kills_under_write_load_lose_nothing_and_repeat_nothing(database_url):
    chance = random.Random(SEED)
    with Restarting(database_url) as site, ThreadPoolExecutor(VISITORS) as pool:
        crowd = Crowd(site, add_event(site, "evt-busy"))
        visits = [pool.submit(crowd.keep_visiting) for _ in range(VISITORS)]
        try:
            # A kill may fall between two writes, which shows nothing. So more may be needed.
            for kills in itertools.count():
                if min(kills, len(crowd.cut_off)) >= KILLS or kills == 5 * KILLS:
                    break
                crowd.is_up.set()
                enough = len(crowd.registrations) + chance.randint(1, 5)
                eventually(
                    lambda n=enough: len(crowd.registrations) >= n or any(v.done() for v in visits),
                    120,
                )
                time.sleep(chance.uniform(0, 0.03))
                crowd.is_up.clear()
                site.crash()
        finally:
            crowd.is_over.set()
            crowd.is_up.set()
        for visit in visits:
            visit.result()

        print(len(crowd.registrations), "registrations;", len(crowd.cut_off), "writes cut off")
        assert len(crowd.cut_off) >= KILLS, "the kills met too few writes to show anything"
        assert dict(site.rows("SELECT id, status FROM registrations")) == crowd.registrations
        assert site.count("saves") == crowd.saves.count(0)
        assert site.count("handrail_audit WHERE action = 'save_event'") == len(crowd.saves)
        assert site.count("handrail_receipts WHERE kind = 'key'") == len(crowd.saves)
        assert run("check", "--db", database_url).status == 0
        assert "ERROR" not in site.log
