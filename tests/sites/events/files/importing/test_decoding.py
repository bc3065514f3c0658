import pytest

from support.event_files import calendar, events_of, problem_of
from support.organising import organiser, upload
from support.sites import InProcess

WESTERN = ["Café", "Cafés", "Äpfel", "Größe 12 €", "L’été – «déjà»", "¿Qué año?", "Soirée cinéma"]
CHINESE = ["台北", "Python 讀書會", "第 3 次", "許功蓋"]


def file_of(title, encoding):
    return f"title,start\n{title},2031-03-08\n".encode(encoding)


def read(data, **options):
    """The one event's title, and what the organiser is told."""
    notices = []
    (event,) = events_of(data, notices=notices, **options)
    return event.title, " ".join(notice.message for notice in notices)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("title", [*WESTERN, *CHINESE, "Talk"])
def test_unicode_is_read_without_remark(title, encoding):
    assert read(file_of(title, encoding)) == (title, "")


@pytest.mark.parametrize(
    ("title", "encoding", "name"),
    [
        *((title, "cp1252", "Windows-1252") for title in WESTERN),
        *((title, "cp950", "Big5") for title in CHINESE),
        ("数据可视化", "gb18030", "GB18030"),
        ("Talk", "utf-16-le", "UTF-16LE"),
        ("台北", "utf-16-be", "UTF-16BE"),
    ],
)
def test_a_few_words_in_a_doubtful_encoding_are_read_and_it_is_named(title, encoding, name):
    found, told = read(file_of(title, encoding))
    assert found == title
    assert f"read as {name}." in told


def test_byte_order_mark_decides_however_odd_the_text_is():
    assert read(file_of("ÉÉÉÉ ààà", "utf-8-sig")) == ("ÉÉÉÉ ààà", "")


@pytest.mark.parametrize(
    "text", [calendar("SUMMARY:A¼ DTSTART:20310308"), '[{"title": "A¼", "start": "2031-03-08"}]']
)
def test_calendar_and_json_are_utf_8_unless_another_encoding_is_named(text):
    assert read(text.encode()) == ("A¼", "")
    assert read(text.encode("utf-16")) == ("A¼", "")
    assert problem_of(text.encode("cp1252")).option == "encoding"
    assert read(text.encode("cp1252"), encoding="cp1252") == ("A¼", "")


def test_charset_that_a_description_mentions_is_not_the_file_s():
    data = "title,start,summary\nCafé,2031-03-08,<meta charset=windows-1252>\n".encode()
    assert read(data) == ("Café", "")


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Встреча", "cp1251"),
        ("勉強会のお知らせ", "shift_jis"),
        ("Łódź", "cp1250"),
        ("Café für alle", "mac_roman"),
        ("Ação", "cp1252"),
        ("裏 €5", "cp950"),
    ],
)
def test_named_encoding_settles_what_a_guess_cannot(title, encoding):
    name = encoding.replace("cp950", "big5")
    assert read(file_of(title, encoding), encoding=name) == (title, "")


def test_wrong_guess_points_to_the_encoding_option():
    notices = []
    events_of(file_of("Łódź", "cp1250"), notices=notices)
    assert [notice.option for notice in notices] == ["encoding"]


def test_preview_names_the_guess_and_takes_another_encoding(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        boss = upload(organiser(site), file_of("Łódź", "cp1250"))
        assert "The text was read as" in boss.text
        boss.open(f"{boss.response.url.path}?encoding=cp1250")
        assert "Łódź" in boss.text
        assert "The text was read as" not in boss.text


def test_byte_that_does_not_fit_the_named_encoding_is_refused_with_its_row():
    data = file_of("Café", "utf-8") + b"Caf\xe9,2031-03-09\n"
    assert problem_of(data, encoding="utf-8").row == 3


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0b"])
def test_unknown_encoding_is_named(encoding):
    assert "not a known encoding" in problem_of(file_of("Talk", "ascii"), encoding=encoding).message
