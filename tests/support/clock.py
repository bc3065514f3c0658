import time


def move_clock(monkeypatch, seconds):
    """Make it later for every site that runs in this process."""
    before = time.time
    monkeypatch.setattr(time, "time", lambda: before() + seconds)
