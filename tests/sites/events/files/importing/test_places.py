"""A written place loses nothing, whether it is a city, a venue or an address."""

import pytest

from support.event_files import events_of, notes_of


def place_of(**cells):
    quoted = ",".join(f'"{cell}"' for cell in cells.values())
    (event,) = events_of(f"title,start,{','.join(cells)}\nTalk,2031-03-25,{quoted}")
    return event.location, event.venue


@pytest.mark.parametrize(
    "written",
    [
        "https://meet.example.org/j/XyZ?pwd=AbC9",
        "NCCU CS-II, McLeod Hall",
        "Riverside Community Centre, Third Floor Reading Room, 200 Orchard Street, Springfield",
        "Taipei 101",
        "逛台北市場",
    ],
)
def test_location_that_is_no_city_is_the_venue_as_written(written):
    assert place_of(Location=written) == (None, written)


@pytest.mark.parametrize("column", ["Location", "city", "地址"])
@pytest.mark.parametrize("address", ["台北市大安區和平東路20號5樓", "106 臺北市大安區和平東路"])
def test_address_gives_its_city_and_stays_whole(column, address):
    assert place_of(**{column: address}) == ("taipei", address)


@pytest.mark.parametrize(
    ("cells", "place"),
    [
        ({"Location": "臺中市"}, ("taichung", "")),
        ({"Location": "Berlin"}, ("berlin", "")),
        ({"City": "路竹"}, ("路竹", "")),
        ({"Location": "7 Xinyi Rd, Taipei City 110"}, ("taipei", "7 Xinyi Rd, Taipei City 110")),
        ({"Location": "Leipzig", "Venue": "Mill"}, ("leipzig", "Mill")),
        ({"Location": "圖書館", "Venue": "3F"}, (None, "圖書館, 3F")),
        ({"Location": "Mill", "City": "Tainan"}, ("tainan", "Mill")),
        ({"Venue": "Mill\nWeir Lane 2\n54321 Town"}, (None, "Mill, Weir Lane 2, 54321 Town")),
    ],
)
def test_city_and_venue_are_told_apart(cells, place):
    assert place_of(**cells) == place


def test_location_that_became_the_venue_is_noted():
    notes = notes_of("title,start,location\nTalk,2031-03-25,Mill")
    assert notes == "A location that is no known city was kept as the venue. Rows: 2 (Talk)"
