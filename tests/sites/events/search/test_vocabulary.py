import pytest

from handrail_sites.events.vocabulary import LOCATIONS, location_key, location_name


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("taipei", ["台北", "臺北市", " TAIPEI ", "Taipei City", "Ｔａｉｐｅｉ", "台北 Taipei"]),
        ("taipei", ["Taipei, Taiwan", "台灣台北", "110 臺北市信義區"]),
        ("new-taipei", ["新北市", "New Taipei City", "NewTaipei"]),
        ("hualien", ["花蓮縣", "花莲县", "Hualien County"]),
        ("lienchiang", ["連江縣", "马祖", "Matsu"]),
        ("online", ["線上", "线上", "Remote"]),
    ],
)
def test_known_place_has_one_key_however_it_is_written(key, names):
    assert {location_key(name) for name in names} == {key}


def test_every_key_and_shown_name_leads_back_to_the_key():
    for key in LOCATIONS:
        names = [key, location_name(key, "en"), location_name(key, "zh-Hant")]
        assert {location_key(name) for name in names} == {key}


@pytest.mark.parametrize(
    ("name", "key"),
    [(" São  PAULO", "são paulo"), ("東京", "東京"), ("橫濱市", "橫濱市"), ("Taiwan", "taiwan")],
)
def test_unknown_place_keeps_a_readable_key_of_its_own(name, key):
    assert location_key(name) == location_key(key) == key
