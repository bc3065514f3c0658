"""From the outbox to a real mail server."""

import ipaddress
import ssl
import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from sqlalchemy import event

from handrail_sites.events.app import chores
from handrail_sites.events.mail import outbox
from handrail_sites.events.mail.delivery import CLAIM
from handrail_sites.events.settings import EventsSettings
from support.clock import move_clock
from support.commands import run
from support.events import ATTENDEE, CANCEL, PREPARE, register
from support.mail import MailServer, wait_until_sent
from support.organising import MEETUP, add_event, change_event, organiser
from support.sites import INTRO, InProcess, eventually

ADDRESS = ATTENDEE["email"]

pytestmark = pytest.mark.filterwarnings("ignore:.*(login_data|Requiring AUTH)")


@pytest.fixture
def certificate(tmp_path):
    """A self-signed one for 127.0.0.1, with its key."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.now(UTC), timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem, layout = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, layout, serialization.NoEncryption())
    (path := tmp_path / "server.pem").write_bytes(signed.public_bytes(pem) + private)
    return path


def secure_server(scheme, certificate):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"a@b", b"p:ss/word"), handled=False)

    if scheme == "smtps":
        options = {"ssl_context": context, "auth_require_tls": False}
    else:
        options = {"tls_context": context, "require_starttls": True}
    server = MailServer(authenticator=check, auth_required=True, **options)
    server.url = f"{scheme}://a%40b:p%3Ass%2Fword@127.0.0.1:{server.port}"
    return server


def has_failed(site):
    return eventually(lambda: site.count("outbox WHERE attempts > 0"))


@pytest.mark.parametrize("scheme", ["smtp+starttls", "smtps"])
def test_mail_goes_encrypted_and_only_to_a_trusted_server(
    scheme, certificate, tmp_path, monkeypatch, caplog
):
    with (
        secure_server(scheme, certificate) as smtp,
        InProcess(tmp_path / "site.db", smtp_url=smtp.url) as site,
    ):
        register(site.person())
        assert has_failed(site) and smtp.letters == []
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert smtp.wait_for(ADDRESS).subject.startswith("Registration confirmed")
    ours = " ".join(each.getMessage() for each in caplog.records if each.name == "handrail")
    assert "SSLCertVerificationError" in ours and "word" not in ours


def test_starttls_never_falls_back_to_plain_text(smtp, tmp_path):
    url = smtp.url.replace("smtp", "smtp+starttls")
    with InProcess(tmp_path / "site.db", smtp_url=url) as site:
        register(site.person())
        assert has_failed(site) and smtp.letters == []


def test_with_the_server_down_registration_succeeds_and_what_is_still_true_follows(
    smtp, database_url
):
    smtp.stop()
    with InProcess(database_url, smtp_url=smtp.url) as site:
        register(site.person())
        register(gone := site.person(), email="gone@example.com")
        gone.open("/registrations").call(CANCEL)
        assert gone.confirm()["ok"] and has_failed(site)
        assert "Messages waiting for the mail server" in organiser(site).text
    smtp.start()
    with InProcess(database_url, smtp_url=smtp.url) as restarted:
        wait_until_sent(restarted)
    assert sorted((each.recipients, each.subject.partition(":")[0]) for each in smtp.letters) == [
        ([ADDRESS], "Registration confirmed"),
        (["gone@example.com"], "Registration cancelled"),
    ]


def test_each_failure_waits_longer_up_to_five_minutes(database_url):
    with InProcess(database_url, demo=False) as site:
        add_event(site)
        register(site.person(), MEETUP)
        times = [time.time()]
        for _ in range(11):
            with site.database.transaction() as db:
                outbox.put_off(db, times[-1])
            times += site.rows("SELECT due_at FROM outbox")[0]
    waits = [round(later - earlier) for earlier, later in pairwise(times)]
    assert waits == sorted(waits) and (waits[0], waits[-1]) == (1, 300)


def test_a_refused_address_holds_up_nobody_and_a_busy_one_is_tried_again(smtp, tmp_path, caplog):
    smtp.answers = {"no@example.com": "550 no@example.com unknown", ADDRESS: "451 Try later"}
    with InProcess(tmp_path / "site.db", smtp_url=smtp.url) as site:
        register(site.person(), email="no@example.com")
        register(site.person())
        wait_until_sent(site)
        assert [letter.recipients for letter in smtp.letters] == [[ADDRESS]]
        listed = organiser(site, f"/organiser/events/{INTRO}/attendees").text
        assert listed.count("Mail was refused") == 1
    ours = " ".join(each.getMessage() for each in caplog.records if each.name == "handrail")
    assert "550" in ours and "@" not in ours


def test_addresses_in_other_scripts_are_delivered(smtp, tmp_path):
    with InProcess(tmp_path / "site.db", smtp_url=smtp.url) as site:
        register(site.person(), email="a@例子.example.com")
        register(site.person(), email="小明@example.com")
        assert smtp.wait_for("a@xn--fsqu00a.example.com") and smtp.wait_for("小明@example.com")


def test_several_workers_send_each_mail_once(smtp, database_url):
    addresses = [f"{number}@example.com" for number in range(12)]
    with InProcess(database_url, demo=False) as quiet, ExitStack() as workers:
        add_event(quiet)
        for address in addresses:
            register(quiet.person(), MEETUP, email=address)
        for _ in range(3):
            workers.enter_context(InProcess(database_url, demo=False, smtp_url=smtp.url))
        change_event(quiet, venue="Main hall")
        wait_until_sent(quiet)
    assert sorted(letter.recipients[0] for letter in smtp.letters) == sorted(addresses * 2)


def test_mail_claimed_by_a_process_that_died_is_sent_later(smtp, tmp_path, monkeypatch):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        register(site.person(), MEETUP)
        with site.database.transaction() as db:
            assert outbox.claim(db, time.time(), CLAIM)
            assert outbox.claim(db, time.time(), CLAIM) is None
    move_clock(monkeypatch, CLAIM + 1)
    with InProcess(tmp_path / "site.db", demo=False, smtp_url=smtp.url):
        assert smtp.wait_for(ADDRESS)


def test_a_slow_mail_server_holds_no_lock_on_the_database(tmp_path):
    reached, release = threading.Event(), threading.Event()

    class Slow(MailServer):
        async def handle_DATA(self, *arguments):
            reached.set()
            release.wait(30)
            return await super().handle_DATA(*arguments)

    with Slow() as smtp, InProcess(tmp_path / "site.db", smtp_url=smtp.url) as site:
        register(site.person())
        assert reached.wait(30)
        try:
            assert register(site.person(), email="next@example.com")
        finally:
            release.set()


def test_a_refused_registration_queues_no_mail(site):
    register(site.person())
    late = site.person(f"/events/{INTRO}/register")
    late.call(PREPARE, ATTENDEE)
    assert not late.confirm()["ok"] and site.count("outbox") == 1


def test_idle_chores_take_no_write_lock(site):
    idle, begun = chores(site.database, EventsSettings(demo=True)), []
    event.listen(site.database.engine, "before_cursor_execute", lambda *seen: begun.append(seen[2]))
    for chore in idle:
        chore.run(threading.Event())
    assert "BEGIN" in begun and "BEGIN IMMEDIATE" not in begun


@pytest.mark.parametrize("url", ["http://u:secret@host", "smtp://u:secret@host:port", "secret"])
def test_a_bad_mail_url_is_explained_without_repeating_it(url, tmp_path):
    arguments = ("events", "organiser", ADDRESS, "--db", tmp_path / "site.db")
    message = run(*arguments, HANDRAIL_SMTP_URL=url).failure
    assert "HANDRAIL_SMTP_URL" in message and "secret" not in message
