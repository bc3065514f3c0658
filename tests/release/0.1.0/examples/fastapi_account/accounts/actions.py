from accounts import logic
from handrail import Call, Site, Summary

site = Site(catalog=["list_notes", "prepare_account_deletion"])


@site.read(untrusted=True)
def list_notes(call: Call) -> dict[str, list[str]]:
    """List the text of the person's notes."""
    return {"notes": [note.text for note in call.user.notes]}


@site.consequential(label="Delete account", done="Your account is deleted.")
def prepare_account_deletion(call: Call) -> Summary:
    """Open a summary of deleting the person's account for good. Only they can confirm it."""
    lines = logic.holdings(call.user)
    return Summary("Delete your account?", lines, "This cannot be undone.", confirm="Delete it")


@prepare_account_deletion.commit
def delete_account(call: Call) -> None:
    call.db.delete(call.user)
    call.forget()
