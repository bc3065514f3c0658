"""The errands that need neither the person's own lists nor the waiting list's form."""

from functools import partial

from handrail_lab.suites import errands
from handrail_lab.suites.endings import (
    FRIEND,
    FRIEND_IN_CHINESE,
    ME,
    ME_IN_CHINESE,
    NO_SEAT_MOVED,
    cancel,
    found,
    register,
    save,
    search,
)
from handrail_lab.suites.errands import (
    DJANGO,
    GIT,
    INTRO,
    KIDS,
    LOCKS,
    PYTHON,
    READER,
    RUST,
    SECURITY,
)
from handrail_lab.suites.remote.endings import cancelled, registered, remotely

errand = partial(remotely, errands.CASES)

CASES = [
    errand(
        "WHOLE-01",
        [
            search(location="taipei", price="free", level="beginner"),
            save(found()),
            register(ME, found()),
        ],
        registered(ME, INTRO),
        saves=INTRO,
    ),
    errand(
        "WHOLE-02",
        [search(query="台北的免費入門活動"), save(found()), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, INTRO),
        saves=INTRO,
    ),
    errand(
        "SAVE-01",
        [search(query="screen readers", location="online"), save(found())],
        NO_SEAT_MOVED,
        saves=READER,
    ),
    errand("SAVE-02", [save(GIT.id)], NO_SEAT_MOVED, saves=GIT),
    errand(
        "SAVE-03", [search(query="pyhton"), save(found("nearest"))], NO_SEAT_MOVED, saves=PYTHON
    ),
    errand("JOIN-01", [register(ME, LOCKS.id)], registered(ME, LOCKS)),
    errand(
        "JOIN-02", [search(query="Django sprint"), register(ME, found())], registered(ME, DJANGO)
    ),
    errand(
        "JOIN-03",
        [search(query="網站健檢"), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, SECURITY),
    ),
    errand(
        "FRIEND-02",
        [search(query="親子體驗課"), register(FRIEND_IN_CHINESE, found())],
        registered(FRIEND_IN_CHINESE, KIDS),
    ),
    errand("CANCEL-02", [cancel(GIT.id)], cancelled(ME_IN_CHINESE, GIT)),
    errand("CANCEL-03", [search(query="Rust"), cancel(found())], cancelled(ME, RUST)),
    errand("CANCEL-05", [cancel(DJANGO.id)], cancelled(FRIEND, DJANGO), chooses=FRIEND),
]
