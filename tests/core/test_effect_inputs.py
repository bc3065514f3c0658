"""An effect's functions take the input as the commit half does."""

from pydantic import BaseModel

from handrail import Call, Refusal, Site, Summary
from support.hosts.running import deployed


class Basket(BaseModel):
    quantity: int

    @property
    def total(self):
        return 12 * self.quantity


class Charge(BaseModel):
    amount: int


def test_an_effects_functions_take_the_commit_halfs_parameters(tmp_path):
    site, undone = Site(catalog=["prepare_table", "prepare_tip", "prepare_fee"]), []

    @site.consequential()
    def prepare_table(call: Call, table: int, basket: Basket):
        """Pay for a table's basket."""
        return Summary("Pay?")

    prepare_table.commit(lambda call, table, basket: None)
    prepare_table.effect(lambda call, table, basket: Charge(amount=basket.total))

    @prepare_table.on_success
    def paid(call, table, basket, charge: Charge):
        return {"table": table, "quantity": basket.quantity, "charged": charge.amount}

    @site.consequential()
    def prepare_tip(call: Call, amount: int = 3):
        """Leave a tip."""
        return Summary("Tip?")

    @prepare_tip.effect
    def decline(call, amount):
        raise Refusal("CONFLICT", "DECLINED", f"No {amount}.")

    prepare_tip.commit(lambda call, amount: None)
    prepare_tip.on_refusal(lambda call, amount, refusal: undone.append(amount))

    @site.consequential()
    def prepare_fee(call: Call):
        """Pay the fee."""
        return Summary("Pay?")

    prepare_fee.commit(lambda call: None)
    prepare_fee.effect(lambda call: 5)
    prepare_fee.on_success(lambda call, charged: {"charged": charged})

    with deployed("flask", f"sqlite:///{tmp_path}/site.db", site=site) as deployment:
        person = deployment.person()
        person.call("prepare_table", {"table": 7, "quantity": 2})
        assert person.confirm()["data"] == {"table": 7, "quantity": 2, "charged": 24}
        person.call("prepare_tip")
        assert (person.confirm()["message"], undone) == ("No 3.", [3])
        person.call("prepare_fee")
        assert person.confirm()["data"] == {"charged": 5}
