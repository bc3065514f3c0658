"""What an effect is given, when its action takes a model of the site's own."""

from pydantic import BaseModel

from handrail import Call, Site, Summary
from support.hosts.running import deployed


class Basket(BaseModel):
    quantity: int

    @property
    def total(self):
        return 12 * self.quantity


def test_an_effect_gets_the_sites_own_model_or_else_every_field(tmp_path):
    site = Site(catalog=["prepare_basket", "prepare_table"])

    @site.consequential()
    def prepare_basket(call: Call, basket: Basket):
        """Pay for a basket."""
        return Summary("Pay?")

    @site.consequential()
    def prepare_table(call: Call, table: int, basket: Basket):
        """Pay for a table's basket."""
        return Summary("Pay?")

    prepare_basket.commit(lambda call, basket: None)
    prepare_basket.effect(lambda call, basket: basket.total)
    prepare_table.commit(lambda call, table, basket: None)
    prepare_table.effect(lambda call, given: [given.table, given.quantity])
    for action in prepare_basket, prepare_table:
        action.on_success(lambda call, given, charged: {"charged": charged})

    with deployed("flask", f"sqlite:///{tmp_path}/site.db", site=site) as deployment:
        person = deployment.person()
        person.call("prepare_basket", {"quantity": 2})
        assert person.confirm()["data"] == {"charged": 24}
        person.call("prepare_table", {"table": 7, "quantity": 2})
        assert person.confirm()["data"] == {"charged": [7, 2]}
