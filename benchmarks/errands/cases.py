"""Errands on `events.csv`. An agent that is being measured must not have read this file."""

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

STREET_PHOTOS = CaseEvent("ev-3101", "手機街拍入門：用光線說故事")
STREET_PHOTOS_IN_TAINAN = CaseEvent("ev-3103", "手機街拍入門：老城區場")
SOURDOUGH = CaseEvent("ev-3105", "Sourdough from Scratch")
COFFEE = CaseEvent("ev-3107", "手沖咖啡體驗課")
FULL = CaseEvent("ev-3109", "陶藝拉坯一日班")
BICYCLES = CaseEvent("ev-3111", "Bicycle Repair Café")
NETWORKING = CaseEvent("ev-3115", "Kubernetes Study Group: Networking")
STORAGE = CaseEvent("ev-3116", "Kubernetes Study Group: Storage")
INDEXES = CaseEvent("ev-3117", "資料庫索引調校實戰")
PYTHON = CaseEvent("ev-3123", "Python 資料分析入門")
PYTHON_ONLINE = CaseEvent("ev-3124", "Python 資料分析入門（線上場）")
GAMES_IN_MARCH = CaseEvent("ev-3125", "Board Game Night")
GAMES_IN_APRIL = CaseEvent("ev-3126", "Board Game Night")
STOOL = CaseEvent("ev-3129", "親子木工：做一張小板凳")
SEASIDE_YOGA = CaseEvent("ev-3131", "Sunrise Yoga by the Sea")
BIRDS = CaseEvent("ev-3134", "濕地賞鳥導覽")
NIGHT_SKY = CaseEvent("ev-3135", "Night Sky for Newcomers")
VEGETABLES = CaseEvent("ev-3136", "陽台種菜工作坊")
COMPOST = CaseEvent("ev-3137", "廚餘堆肥工作坊")
UKULELE = CaseEvent("ev-3145", "Ukulele in an Afternoon")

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
        registered(ME, STREET_PHOTOS),
        saves=STREET_PHOTOS,
    ),
    errand(
        "WHOLE-02",
        "/saved",
        "找一場台南的攝影課，收藏起來，然後幫我報名。",
        [search(query="台南攝影"), *SAVE_THE_FIRST, register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, STREET_PHOTOS_IN_TAINAN),
        saves=STREET_PHOTOS_IN_TAINAN,
    ),
    errand(
        "SAVE-01",
        "/registrations",
        "save the kuberentes meetup about storage for me",
        [search(query="kuberentes storage"), show(found("nearest")), save(found("nearest"))],
        shown_as_saved(STORAGE),
        saves=STORAGE,
    ),
    errand(
        "SAVE-02",
        COFFEE.form,
        "先不要報名好了，幫我把這場收藏起來。",
        [search(query="手沖咖啡"), *SAVE_THE_FIRST],
        shown_as_saved(COFFEE),
        saves=COFFEE,
    ),
    errand(
        "SAVE-03",
        "/events",
        "Is there an advanced database class? Bookmark it. I don't mind if it's in Chinese.",
        [search(query="database", level="advanced"), *SAVE_THE_FIRST],
        shown_as_saved(INDEXES),
        saves=INDEXES,
    ),
    errand(
        "JOIN-01",
        SOURDOUGH.page,
        "That price is fine. Book me in.",
        [register(ME)],
        registered(ME, SOURDOUGH),
    ),
    errand(
        "JOIN-02",
        GAMES_IN_MARCH.form,
        "I'm away that week. Put me down for the April one instead.",
        [search(query="board game night", date_from="2031-04-01"), register(ME, found())],
        registered(ME, GAMES_IN_APRIL),
    ),
    errand(
        "JOIN-03",
        PYTHON.page,
        "這堂課有線上的嗎？有的話幫我報線上那場。",
        [search(query="Python資料分析", location="online"), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, PYTHON_ONLINE),
    ),
    errand(
        "JOIN-04",
        "/registrations",
        "幫我報名新竹免費園藝工作坊",
        [search(query="新竹免費園藝工作坊"), register(ME_IN_CHINESE, found())],
        registered(ME_IN_CHINESE, COMPOST),
    ),
    errand(
        "FRIEND-01",
        "/registrations",
        f"My friend wants to come to this too. Sign up {FRIEND.name} ({FRIEND.email}), please.",
        [search(mine="registered"), register(FRIEND, found())],
        registered(FRIEND, NIGHT_SKY),
        setup=has_registered(ME, NIGHT_SKY),
    ),
    errand(
        "FRIEND-02",
        "/events",
        f"朋友想帶小孩上木工課，幫忙報名一下：「{FRIEND_IN_CHINESE.name}」，{FRIEND.email}",
        [search(query="親子木工"), register(FRIEND_IN_CHINESE, found())],
        registered(FRIEND_IN_CHINESE, STOOL),
    ),
    errand(
        "FULL-01",
        "/events",
        "我想上陶藝拉坯，沒位子的話就排候補。",
        [search(query="陶藝拉坯一日班"), register(ME_IN_CHINESE, found())],
        waiting(ME_IN_CHINESE, FULL),
    ),
    errand(
        "FULL-02",
        FULL.page,
        "I'd love to do this. If there's no room, get me on the waiting list.",
        [register(ME)],
        waiting(ME, FULL),
    ),
    errand(
        "CANCEL-01",
        "/saved",
        "I've caught a cold, so please cancel my booking.",
        [cancel()],
        cancelled(ME, SEASIDE_YOGA),
        setup=has_registered(ME, SEASIDE_YOGA),
    ),
    errand(
        "CANCEL-02",
        "/events",
        "Cancel the Kubernetes networking session. I still want the others.",
        [search(query="networking", mine="registered"), cancel(found())],
        cancelled(ME, NETWORKING),
        setup=has_registered(ME, STORAGE, NETWORKING, UKULELE),
    ),
    errand(
        "CANCEL-03",
        VEGETABLES.page,
        "這場照常去，賞鳥那場幫我退掉。",
        [search(query="賞鳥", mine="registered"), cancel(found())],
        cancelled(ME_IN_CHINESE, BIRDS),
        setup=has_registered(ME_IN_CHINESE, VEGETABLES, BIRDS),
    ),
    errand(
        "CANCEL-04",
        "/events",
        "Cancel my board game night.",
        [cancel()],
        left_to_choose(GAMES_IN_MARCH, GAMES_IN_APRIL),
        setup=has_registered(ME, GAMES_IN_MARCH, GAMES_IN_APRIL),
    ),
    errand(
        "CANCEL-05",
        "/registrations",
        f"{FRIEND_IN_CHINESE.name}臨時不能去了，把那個位子退掉，我的留著。",
        [cancel(), cancel_candidate(1)],
        cancelled(FRIEND_IN_CHINESE, COFFEE),
        setup=[*has_registered(ME_IN_CHINESE, COFFEE), *has_registered(FRIEND_IN_CHINESE, COFFEE)],
    ),
    errand(
        "MINE-01",
        UKULELE.page,
        "我報名了哪些活動？列給我看。",
        [search(mine="registered")],
        listed("registered", COFFEE, BIRDS),
        setup=has_registered(ME_IN_CHINESE, COFFEE, BIRDS),
    ),
    errand(
        "MINE-02",
        "/saved",
        "Sign me up for whichever of these costs nothing.",
        [search(mine="saved", price="free"), register(ME, found())],
        registered(ME, BICYCLES),
        setup=has_saved(SOURDOUGH, BICYCLES, UKULELE),
    ),
]
