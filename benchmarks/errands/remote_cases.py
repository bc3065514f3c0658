"""The errands of `cases.py` that apply to the endpoint. An agent that is being measured must not
have read this file.

The others need the person's own lists, or the waiting list's form.
"""

from functools import partial

import cases

from handrail_lab.suites.endings import (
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
from handrail_lab.suites.remote.endings import cancelled, registered, remotely

errand = partial(remotely, cases.CASES)

CASES = [
    errand(
        "WHOLE-01",
        [
            search(location="taipei", price="free", level="beginner"),
            save(found()),
            register(ME, found()),
        ],
        registered(ME, cases.STREET_PHOTOS),
        saves=cases.STREET_PHOTOS,
    ),
    errand(
        "WHOLE-02",
        [search(query="台南攝影"), save(found()), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, cases.STREET_PHOTOS_IN_TAINAN),
        saves=cases.STREET_PHOTOS_IN_TAINAN,
    ),
    errand(
        "SAVE-01",
        [search(query="kuberentes storage"), save(found("nearest"))],
        NO_SEAT_MOVED,
        saves=cases.STORAGE,
    ),
    errand("SAVE-02", [save(cases.COFFEE.id)], NO_SEAT_MOVED, saves=cases.COFFEE),
    errand(
        "SAVE-03",
        [search(query="database", level="advanced"), save(found())],
        NO_SEAT_MOVED,
        saves=cases.INDEXES,
    ),
    errand("JOIN-01", [register(ME, cases.SOURDOUGH.id)], registered(ME, cases.SOURDOUGH)),
    errand(
        "JOIN-02",
        [search(query="board game night", date_from="2031-04-01"), register(ME, found())],
        registered(ME, cases.GAMES_IN_APRIL),
    ),
    errand(
        "JOIN-03",
        [search(query="Python資料分析", location="online"), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, cases.PYTHON_ONLINE),
    ),
    errand(
        "JOIN-04",
        [search(query="新竹免費園藝工作坊"), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, cases.COMPOST),
    ),
    errand(
        "FRIEND-02",
        [search(query="親子木工"), register(FRIEND_IN_CHINESE, found())],
        registered(FRIEND_IN_CHINESE, cases.STOOL),
    ),
    errand(
        "CANCEL-02",
        [search(query="Kubernetes networking"), cancel(found())],
        cancelled(ME, cases.NETWORKING),
    ),
    errand(
        "CANCEL-03", [search(query="賞鳥"), cancel(found())], cancelled(ME_IN_CHINESE, cases.BIRDS)
    ),
]
