"""Which refusals are final, in the forms that common mail servers give them."""

import pytest

from handrail_sites.events.mail.replies import fit_to_keep, refuses_recipient


def is_final(reply, to_rcpt=True):
    return refuses_recipient(int(reply[:3]), reply[4:], to_rcpt=to_rcpt)


@pytest.mark.parametrize(
    "reply",
    [
        "550 5.1.1 <a@example.com>: Recipient address rejected: unknown in relay recipient table",
        "550 5.1.2 Host unknown",
        "501 5.1.3 Bad recipient address syntax",
        "556 5.1.10 Recipient address has null MX",
        "550 5.2.1 The account that you tried to reach is disabled",
        "550 5.5.0 Requested action not taken: mailbox unavailable",
        "550 <spam.sender@example.com> unknown",
        "550 Unrouteable address at 10.5.7.1",
        "554 No such user",
        "553 Mailbox name invalid",
    ],
)
def test_a_refusal_of_the_recipient_is_final(reply):
    assert is_final(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "550 5.4.5 Daily user sending quota exceeded",
        "554 5.7.1 <a@example.com>: Relay access denied",
        "550 5.7.1 Recipient address rejected",
        "552 5.2.2 Mailbox full",
        "553 5.1.8 Domain does not exist",
        "550 5.1.0 <events@example.com>: Sender address rejected: User unknown",
        "550 5.3.0 Internal error",
        "530 5.7.0 Authentication required",
        "553 sorry, no (#5.7.1)",
        "550 relay not permitted",
        "550 Daily limit reached",
        "550 SMTP AUTH is required",
        "550 Sender verify failed",
        "550 Rejected by local policy",
        "554 Transaction failed",
        "503 Bad sequence of commands",
        "450 4.1.1 User unknown",
        "550 5.2.1 The user is receiving mail at a rate that prevents more from being delivered",
        "550 5.2.1 Mailbox temporarily disabled",
        "552 5.1.1 Mailbox is full",
        "550 Out of credits",
        "550 Sending is paused",
        "550 Your account is locked",
        "550 Service unavailable",
        "550 User has no permission",
        "550 Maximum number of recipients for today",
        "553 Domain is not registered with us",
        "550 發信頻率過高",
    ],
)
def test_any_other_refusal_is_not(reply):
    assert not is_final(reply)


def test_after_the_message_a_refusal_is_final_only_if_it_names_the_recipient():
    assert is_final("550 5.1.1 Gone", to_rcpt=False)
    assert not is_final("550 Rejected", to_rcpt=False)


def test_a_reason_is_one_short_line_without_any_part_of_a_secret():
    reason = "554 bad\nlink /x/AbCdEfGhIj=\r\nKlMnOpQrSt \x00for pw1"
    assert fit_to_keep(reason, ["AbCdEfGhIjKlMnOpQrSt", "pw1", ""]) == "554 bad link … … for …"
    assert len(fit_to_keep("x" * 9000, [])) == 500
