"""`handrail shop set`."""

from typer.testing import CliRunner

from handrail_sites.cli import app
from support.sites import InProcess, handrail


def shop_set(database, arguments):
    return CliRunner().invoke(app, ["shop", "set", *arguments.split(), "--db", str(database)])


def test_it_changes_only_what_is_named_and_is_audited(demo):
    assert shop_set(demo.database_url, "123 --price 1999").exit_code == 0
    said = shop_set(demo.database_url, "123 --stock 0").output
    assert said == "123 Wireless Headphones 無線耳機: NT$1,999, 0 in stock.\n"
    [found] = demo.person("/shop").call("search_products", {"query": "耳機"})["data"]["products"]
    assert (found["price"], found["inStock"]) == (1999, False)
    audited = demo.rows("SELECT action, via, target FROM handrail_audit")
    assert audited == [("shop_set", "command", "123")] * 2


def test_it_refuses_a_mistake_and_changes_nothing(tmp_path):
    with InProcess(tmp_path / "demo.db") as demo:
        for arguments, words in {
            "123": "Say what to change",
            "999 --stock 1": "no product 999",
            f"{10**30} --stock 1": "no product",
            "123 --stock -1": "Invalid value",
            f"123 --price {10**12}": "Invalid value",
        }.items():
            result = shop_set(demo.database_url, arguments)
            assert result.exit_code and words in f"{result.output}{result.exception}"
        assert demo.count("handrail_audit") == 0
    with InProcess(tmp_path / "real.db", demo=False) as real:
        assert "has no shop" in str(shop_set(real.database_url, "123 --stock 1").exception)


def test_it_looks_for_the_demos_database_and_creates_none(tmp_path):
    done = handrail("shop", "set", 123, "--stock", 1, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: There is no database at ./handrail-demo.db")
    assert list(tmp_path.iterdir()) == []
