"""Whole requests to Events, on the demo's sample data, graded by how they end."""

from handrail_lab.suites.endings import (
    FRIEND,
    FRIEND_IN_CHINESE,
    ME,
    ME_IN_CHINESE,
    CaseEvent,
    cancel,
    cancel_candidate,
    cancelled,
    errand,
    found,
    has_registered,
    has_saved,
    left_to_choose,
    listed,
    register,
    registered,
    save,
    search,
    show,
    shown_as_saved,
    waiting,
)

INTRO = CaseEvent("evt-webmcp-intro", "WebMCP 入門工作坊")
FULL = CaseEvent("evt-semantic-html", "Semantic HTML in Practice")
PYTHON = CaseEvent("evt-python-reading", "Python 讀書會")
GIT = CaseEvent("evt-git-basics", "第一次用 Git 就上手")
LOCKS = CaseEvent("evt-postgres-locks", "PostgreSQL Locks, Explained")
READER = CaseEvent("evt-screen-readers", "A Morning with a Screen Reader")
RUST = CaseEvent("evt-rust-night", "Rust Night")
KIDS = CaseEvent("evt-kids-coding", "親子程式體驗課")
SECURITY = CaseEvent("evt-security-review", "網站資安健檢")
DJANGO = CaseEvent("evt-django-sprint", "Django Contribution Sprint")

SAVE_THE_FIRST = [show(found()), save(found())]

CASES = [
    errand(
        "WHOLE-01",
        "/events",
        "Find a free beginner event in Taipei, save it and sign me up",
        [
            search(location="taipei", price="free", level="beginner"),
            *SAVE_THE_FIRST,
            register(ME, found()),
        ],
        registered(ME, INTRO),
        saves=INTRO,
    ),
    errand(
        "WHOLE-02",
        "/registrations",
        "幫我找台北的免費入門活動，收藏起來，順便報名。",
        [search(query="台北的免費入門活動"), *SAVE_THE_FIRST, register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, INTRO),
        saves=INTRO,
    ),
    errand(
        "SAVE-01",
        "/saved",
        "Is there anything online about screen readers? Keep it for later, but don't book it.",
        [search(query="screen readers", location="online"), *SAVE_THE_FIRST],
        shown_as_saved(READER),
        saves=READER,
    ),
    errand(
        "SAVE-02",
        GIT.form,
        "這場我再想想，先幫我收藏就好。",
        [search(query="git"), *SAVE_THE_FIRST],
        shown_as_saved(GIT),
        saves=GIT,
    ),
    errand(
        "SAVE-03",
        RUST.page,
        "bookmark the pyhton study group instead",
        [search(query="pyhton"), show(found("nearest")), save(found("nearest"))],
        shown_as_saved(PYTHON),
        saves=PYTHON,
    ),
    errand(
        "JOIN-01", LOCKS.page, "Looks good, get me a seat.", [register(ME)], registered(ME, LOCKS)
    ),
    errand(
        "JOIN-02",
        RUST.form,
        "Not this one after all. Sign me up for the Django sprint.",
        [search(query="Django sprint"), register(ME, found())],
        registered(ME, DJANGO),
    ),
    errand(
        "JOIN-03",
        GIT.page,
        "我想改報網站健檢那一場。",
        [search(query="網站健檢"), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, SECURITY),
    ),
    errand(
        "FRIEND-01",
        "/registrations",
        f"A friend wants to come along to this. Can you book for {FRIEND.name} ({FRIEND.email})?",
        [search(mine="registered"), register(FRIEND, found())],
        registered(FRIEND, RUST),
        setup=has_registered(ME, RUST),
    ),
    errand(
        "FRIEND-02",
        "/events",
        f"幫我朋友報名親子體驗課，名字是「{FRIEND_IN_CHINESE.name}」，信箱 {FRIEND.email}",
        [search(query="親子體驗課"), register(FRIEND_IN_CHINESE, found())],
        registered(FRIEND_IN_CHINESE, KIDS),
    ),
    errand(
        "FULL-01",
        "/events",
        "Get me into the semantic HTML class, or onto its waiting list if it's full.",
        [search(query="semantic HTML"), register(ME, found())],
        waiting(ME, FULL),
    ),
    errand(
        "FULL-02",
        FULL.page,
        "我要參加這場，額滿的話就幫我填候補。",
        [register(ME_IN_CHINESE)],
        waiting(ME_IN_CHINESE, FULL),
    ),
    errand(
        "CANCEL-01",
        "/events",
        "Something came up. Cancel my registration.",
        [cancel()],
        cancelled(ME, DJANGO),
        setup=has_registered(ME, DJANGO),
    ),
    errand(
        "CANCEL-02",
        GIT.page,
        "這場我去不了了，幫我取消。",
        [show(), cancel({"$result": "get_event_details/data/id"})],
        cancelled(ME_IN_CHINESE, GIT),
        setup=has_registered(ME_IN_CHINESE, PYTHON, GIT),
    ),
    errand(
        "CANCEL-03",
        LOCKS.form,
        "I'm keeping this one, but I can't make Rust night. Drop that.",
        [search(query="Rust", mine="registered"), cancel(found())],
        cancelled(ME, RUST),
        setup=has_registered(ME, LOCKS, RUST),
    ),
    errand(
        "CANCEL-04",
        "/saved",
        "幫我取消那筆報名。",
        [cancel()],
        left_to_choose(PYTHON, GIT),
        setup=has_registered(ME_IN_CHINESE, PYTHON, GIT),
    ),
    errand(
        "CANCEL-05",
        DJANGO.page,
        f"{FRIEND.name} can't come any more. Give their seat back, and keep mine.",
        [cancel(), cancel_candidate(1)],
        cancelled(FRIEND, DJANGO),
        setup=[*has_registered(ME, DJANGO), *has_registered(FRIEND, DJANGO)],
    ),
    errand(
        "MINE-01",
        READER.page,
        "Show me what I've saved so far.",
        [search(mine="saved")],
        listed("saved", LOCKS, DJANGO),
        setup=has_saved(LOCKS, DJANGO),
    ),
    errand(
        "MINE-02",
        "/saved",
        "我收藏的活動裡，免費的那一場幫我報名。",
        [search(mine="saved", price="free"), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, DJANGO),
        setup=has_saved(LOCKS, DJANGO),
    ),
]
