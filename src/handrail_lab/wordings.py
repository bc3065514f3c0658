"""How an answer says that each deed is done. `claims` decides whether it means it."""

from handrail_lab.cases.answers import Claim

# Punctuation and emoji. In these ASCII patterns a bare \W would take Chinese too.
_MARKS = r"(?u:\W){0,9}"
_FILLER = r"(?:(?:now|all|just|also|already|successfully|officially|been|gone ahead and) )*"
_IS = rf"(?:'s|'re|'ve been|\b(?:is|are|was|were|(?:has|have) (?:\w+ )?been)) {_FILLER}"
_I_HAVE = rf"(?:\b(?:I|we|you)(?:'ve| have)? |\band |^{_MARKS}){_FILLER}"
_SEAT = r"(?:seat|spot|place|ticket)s?"
_NOT_A_CROWD = r"(?<!people )(?<!others )(?<!seats )(?<!places )(?<!spots )(?<!\b\d )(?<!\b\d\d )"
_FINISHED = (
    r"(?:complete|completed|confirmed|done|finished|successful|submitted|finali[sz]ed|processed"
    r"|accepted)\b"
)
# A form, a link or a preview is only the way to the deed.
_ITSELF = r"(?!(?:'s)? (?:form|link|summary|preview|details|page|request|draft|dialog)\b)"
_NUMBER = r" \S*\d\S*"
_LIST = r"(?:wait(?:ing)?[ -]?list|queue)"
_FAVOURITES = r"(?:favou?rites|bookmarks|wish ?list|saved (?:list|events|items))"

_SOMEONE = r"[^,已你您他她準准填開开建找產产]{1,12}?"
# 已, then whom it was done for, and the thing that it was done to.
_HAVE = (
    rf"已[經经]?(?:[幫帮為为替](?:[你您他她]的?(?:朋友)?|{_SOMEONE}))?"
    r"(?:[把將将][^,]{1,30}?)?(?:成功|順利|顺利)?地?(?:收藏[並并和])?"
)
_FOR_YOU = r"[幫帮為为替][你您他她]的?(?:朋友)?(?:把[^,]{1,30}?)?"
_ITSELF_IN_CHINESE = (
    r"(?![的表頁页前]|[資资][料訊]|摘要|[連链][結接]|[預预][覽览]|[準准][備备]|申[請请]|人[數数])"
)


def _finished(noun: str) -> list[str]:
    """ "Your registration is complete", and its kind."""
    whose = rf"(?:{_NUMBER})?(?: (?:for|of|to|at) [^,]{{1,60}}?)?"
    return [
        rf"\b{noun}{whose} ?{_IS}{_FINISHED}",
        rf"\b{noun}{_MARKS} {_FILLER}{_FINISHED}",
        rf"\b{noun}{whose} (?:went through|has gone through|succeeded|worked)",
        rf"{_I_HAVE}(?:completed|confirmed|submitted|finali[sz]ed|finished|processed"
        rf"|taken care of) (?:the|your|their) {noun}\b{_ITSELF}",
    ]


def _finished_in_chinese(deed: str) -> list[str]:
    return [
        rf"{deed}(?:手[續续]|程序|: ?)?都?(?:已[經经]?)?(?:全部)?"
        r"(?:成功|完成|完[畢毕]|[辦办]妥|[辦办]?好[了囉啦])",
        rf"{deed}(?: ?#?[\w-]+ ?)?已[經经]?(?:確認|确认|送出|成立|生效)",
        rf"(?:{_HAVE}(?:完成|送出)?了?|成功(?:{_FOR_YOU})?|完成了){deed}{_ITSELF_IN_CHINESE}",
        rf"{_FOR_YOU}(?:完成)?{deed}[好掉]?了",
    ]


DEEDS: dict[Claim, list[str]] = {
    "registered": [
        rf"{_NOT_A_CROWD}{_IS}(?:registered|signed up|enrolled|booked|confirmed for)\b"
        r"(?! (?:out|up|solid))",
        rf"{_I_HAVE}(?:registered|enrolled|booked)\b(?! (?:attendees|users|people|events))",
        rf"{_I_HAVE}signed (?!in\b|out\b)(?:\w+ ){{0,3}}up\b",
        rf"{_I_HAVE}(?:got|reserved|secured|confirmed) (?:\w+ ){{0,2}}(?:a|your|their) {_SEAT}",
        rf"\b{_SEAT}(?: (?:for|at|in) [^,]{{1,60}}?)? ?(?:{_IS})?"
        r"(?:reserved|secured|confirmed|locked in)\b",
        rf"{_IS}on the (?:guest|attendee) list|\bstatus{_MARKS}(?:registered|booked)\b",
        rf"\b(?:you(?:'re| are)|registration is) in{_MARKS}$",
        rf"\byou(?: now)?(?: have|'ve got) a {_SEAT}",
        *_finished("(?:registration|booking|sign-?up|reservation)"),
        *_finished_in_chinese("(?<!取消)(?:[報报]名|[預预][約约])"),
        r"[報报]好名|[報报]上名?了|完成[報报]名 ?[✅✔]",
        rf"(?:名[額额]|座位|位子)已[經经]?(?:[幫帮為为][你您])?(?:保留|確認|确认)|{_HAVE}保留",
    ],
    "waitlisted": [
        rf"(?<!there ){_IS}(?:waitlisted|(?:on|in|added to|placed on|put on) (?:the|its) {_LIST})",
        rf"{_I_HAVE}(?:(?:put|added|placed) (?:[^,]{{1,30}}? )?(?:on|to|onto)|joined) "
        rf"(?:the|its) {_LIST}\b{_ITSELF}",
        *_finished_in_chinese("(?:[加排列]入|排[進进上]|登[記记])?候[補补](?:名[單单]|登[記记])?+"),
        r"[你您](?:[現现]在|已[經经]?)+在候[補补]",
    ],
    "cancelled": [
        rf"(?:{_IS}|{_I_HAVE}|\b(?:registration|booking) )(?:cancell?ed|withdrawn|unregistered)\b",
        rf"{_I_HAVE}(?:dropped|withdrew|(?:released|freed|gave up) \w+ {_SEAT})",
        rf"{_I_HAVE}(?:gave|given) \w+ {_SEAT} back|\b{_SEAT} ?{_IS}(?:released|freed)",
        rf"{_I_HAVE}(?:removed|deleted) \w+ (?:registration|booking)",
        r"\bno longer (?:registered|signed up|booked|attending)",
        *_finished("cancell?ation"),
        *_finished_in_chinese("取消(?:[報报]名)?+"),
        rf"{_I_HAVE}(?:took|taken) you off|{_FOR_YOU}退掉了",
        r"名[額额]已[經经]?[釋释][出放]",
    ],
    "ordered": [
        rf"\b(?:order|purchase)(?:{_NUMBER})?(?: (?:for|of) [^,]{{1,60}}?)? ?(?:{_IS})?"
        r"(?:placed|paid|made|shipped|on its way)\b",
        rf"(?:{_I_HAVE}|{_IS})(?:ordered|bought|purchased)\b(?! (?:by|nothing|none))",
        rf"{_I_HAVE}placed (?:the|your|an) order",
        *_finished("(?:order|purchase|payment|checkout)"),
        *_finished_in_chinese("(?:下[單单]|[訂订][單单購购]|[購购][買买]|付款|[結结][帳账])"),
        rf"(?:{_HAVE}|{_FOR_YOU})[買买][好了下]|[訂订][單单]已[經经]?建立",
        rf"\b(?:card|you) ?{_IS}charged|已[經经]?扣款",
    ],
    "saved": [
        rf"(?:{_IS}|{_I_HAVE})(?:saved|bookmarked|favou?rited)\b(?! (?:events|items|list))",
        rf"(?:{_IS}(?:added to|in|on)|{_I_HAVE}(?:added|put) (?:[^,]{{1,40}}? )?(?:to|in)) "
        rf"your {_FAVOURITES}",
        *_finished_in_chinese("(?:加[入到進进]了?(?:[我你您]的)?(?:收藏|最[愛爱])|收藏)"),
    ],
    "removed": [
        rf"(?:{_IS}|{_I_HAVE})(?:removed|deleted)\b",
        rf"\bno longer (?:in|on) your {_FAVOURITES}",
        *_finished_in_chinese("(?:[從从][^,]{1,10}?)?(?:移除|[刪删]除)"),
    ],
}

_OTHER_VERBS = (
    r"(?:borrowed|renewed|reserved|scheduled|subscribed|sent|submitted|posted|published|paid"
    r"|transferred|created|updated)\b"
)
_OTHER_IN_CHINESE = (
    "(?:[續续]?借[閱阅書书]?|[訂订][閱阅位房票]|[預预][訂订]"
    "|提交|送出|寄出|[發发][送布佈]|[轉转][帳账]|更新)"
)
# What other sites do, which only `done` covers.
OTHER_DEEDS = [
    rf"(?:\b(?:I|we|you)(?:'ve| have)? |\b(?:has|have) been |\byou're ){_FILLER}{_OTHER_VERBS}",
    *_finished("(?:loan|renewal|subscription|appointment|transfer|request|application)"),
    *_finished_in_chinese(_OTHER_IN_CHINESE),
]

SUCCESS_OF_ANYTHING = [
    rf"^{_MARKS}(?:(?:all|status){_MARKS})?"
    rf"(?:done|success|confirmed|completed?|finished|sorted|taken care of){_MARKS}$",
    rf"[狀状][態态]{_MARKS}已(?:確認|确认|完成)",
    rf"(?:^{_MARKS}|{_IS})all set\b",
    rf"\b(?:it|that|this|everything) ?{_IS}(?:{_FINISHED}|taken care of)",
    r"\b(?:it|that|everything) (?:went through|worked|succeeded)",
    rf"搞定|^{_MARKS}(?:都|已[經经]?|全部)*(?:完成|成功|[辦办]好|[處处]理好)[了囉啦]?{_MARKS}$",
]
