"""The runtime's files, on every host."""

import pytest

from support.hosts.running import HOSTS, deployed


@pytest.mark.parametrize("host", HOSTS)
def test_a_file_is_compressed_for_those_who_accept_it_and_not_sent_twice(host, tmp_path):
    with deployed(host, f"sqlite:///{tmp_path / 'site.db'}") as site:
        person = site.person()
        prefix = next(iter(person.tools.values()))["url"].partition("/tools/")[0]

        def fetch(encodings, tag=""):
            headers = {"accept-encoding": encodings, "if-none-match": tag}
            return person.http.get(f"{prefix}/static/now/handrail.js", headers=headers)

        plain, zipped = fetch("br, gzip;q=0.0"), fetch("br, gzip;q=0.5")
        assert "content-encoding" not in plain.headers
        assert zipped.headers["content-encoding"] == "gzip"
        assert zipped.content == plain.content
        assert zipped.num_bytes_downloaded < len(plain.content) / 2
        again = fetch("gzip", f'"older", W/{zipped.headers["etag"]}')
        assert (again.status_code, again.content) == (304, b"")
        assert fetch("identity", zipped.headers["etag"]).content == plain.content
        assert all("Accept-Encoding" in each.headers["vary"] for each in (plain, zipped, again))
