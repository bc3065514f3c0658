"""Use the Django site, and note what its members are left holding."""

from .. import passkey
from ..outside import DJANGO_SITE, python, python_server
from .requests import described, used_key, withheld


def use(database, clock):
    variables = clock | {"DATABASE": str(database)}
    python(DJANGO_SITE, "migrate", **variables)
    with python_server(DJANGO_SITE, "runserver", "--noreload", **variables) as site:
        member = site.person("/?as=member")
        key = used_key(member, "set_nickname", {"name": "測試"}, {"name": "Other"})
        member.call("prepare_renewal", {"years": 1})
        assert member.confirm()["ok"]
        spent = described(member.response.request)
        member.call("prepare_renewal", {"years": 2})

        careful = site.person("/?as=careful")
        careful.submit("add_passkey")
        assert careful.confirm(passkey=passkey.enrolment(careful.response.json()["passkey"]))["ok"]
        return {
            "member": dict(member.http.cookies),
            "key": key,
            "spent_intent": spent,
            "summary": withheld(member, member.confirm),
            "with_passkey": dict(careful.http.cookies),
        }
