"""A site's translations, as translators' tools save them."""

import pytest

from handrail import Settings, SetupError, Site
from handrail.core.ports import Visitor
from handrail.core.site import Mount
from handrail.core.turns import Turn

POLISH = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\n"

#, fuzzy
msgid "Confirm"
msgstr "Anuluj"

msgid "Not now"
msgstr ""
"Nie "
"\"teraz\""

msgid "Undo"
msgstr ""

msgctxt "a month"
msgid "May"
msgstr "maj"

#~ msgid "Done."
#~ msgstr "Gotowe."

msgid "%(count)s book"
msgid_plural "%(count)s books"
msgstr[0] "%(count)s książka"
msgstr[1] "%(count)s książki"
msgstr[2] "%(count)s książek"
"""


def call_in(tmp_path, content, locale="pl"):
    (tmp_path / locale).mkdir()
    (tmp_path / locale / "site.po").write_bytes(content)
    mount = Mount(Site(catalog=[], locales=[tmp_path]), Settings(), "secret", "/_handrail")
    return Turn(mount, Visitor("s", "p", "csrf", locale.replace("_", "-"))).call


@pytest.mark.parametrize("text", ["Confirm", "Undo", "Done.", ""])
def test_a_fuzzy_empty_or_obsolete_entry_is_not_served(tmp_path, text):
    assert call_in(tmp_path, POLISH.encode()).say(text) == text


def test_an_entry_with_a_context_serves_unless_there_is_one_without(tmp_path):
    both = 'msgid "Open"\nmsgstr "Otwórz"\n\nmsgctxt "a state"\nmsgid "Open"\nmsgstr "otwarte"\n'
    say = call_in(tmp_path, f"{POLISH}\n{both}".encode()).say
    assert (say("May"), say("Open")) == ("maj", "Otwórz")


@pytest.mark.parametrize("header", ["", "nplurals=1;", "nplurals=INTEGER; plural=EXPRESSION;"])
def test_a_file_without_plurals_needs_no_rule_for_them(tmp_path, header):
    content = f'msgid ""\nmsgstr "Plural-Forms: {header}\\n"\n\nmsgid "Undo"\nmsgstr "Cofnij"\n'
    assert call_in(tmp_path, content.encode()).say("Undo") == "Cofnij"


def test_the_count_chooses_the_plural_form(tmp_path):
    say = call_in(tmp_path, POLISH.encode()).say
    said = [say("%(count)s book", count=count) for count in (1, 3, 5)]
    assert said == ["1 książka", "3 książki", "5 książek"]


@pytest.mark.parametrize(
    "content",
    [
        POLISH.lstrip().encode("utf-8-sig"),
        POLISH.replace("\n", "\r\n").encode(),
        POLISH.replace("UTF-8", "ISO-8859-2").encode("iso-8859-2"),
        POLISH.replace("UTF-8", "CHARSET").encode(),
    ],
    ids=["bom", "crlf", "declared charset", "template's charset"],
)
def test_a_file_as_an_editor_saves_it_reads_the_same(tmp_path, content):
    say = call_in(tmp_path, content).say
    assert (say("Not now"), say("%(count)s book", count=5)) == ('Nie "teraz"', "5 książek")


def test_a_sites_entry_wins_over_the_librarys_unless_it_is_fuzzy(tmp_path):
    content = 'msgid "Undo"\nmsgstr "還原"\n\n#, fuzzy\nmsgid "Confirm"\nmsgstr "取消"\n'
    say = call_in(tmp_path, content.encode(), "zh_TW").say
    assert (say("Undo"), say("Confirm")) == ("還原", "確認")


@pytest.mark.parametrize(
    "content", [b'msgid "Undo"\nmsgstr Cofnij"x"\nwhat', POLISH.encode("utf-16")]
)
def test_a_broken_file_is_named_at_start_up(tmp_path, content):
    with pytest.raises(SetupError, match=r"site\.po"):
        call_in(tmp_path, content)
