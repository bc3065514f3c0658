from pydantic import Field

from handrail import Call, Input, Refusal, Site, Summary
from shop import Book, Wish, db, place_order

site = Site(catalog=["search_books", "add_to_wish_list", "prepare_order"])


class Search(Input):
    query: str = Field("", max_length=100, description="Words from the title.")


@site.read(anonymous=True)
def search_books(call: Call, search: Search):
    """Find books by title, with their IDs and their prices in euros."""
    books = Book.query.filter(Book.title.icontains(search.query, autoescape=True))
    return {"books": [{"id": b.id, "title": b.title, "price": b.price} for b in books]}


class Choice(Input):
    book_id: int = Field(ge=1, le=1_000_000, description="An id from search_books.")


def chosen(choice: Choice) -> Book:
    if book := db.session.get(Book, choice.book_id):
        return book
    raise Refusal("NOT_FOUND", "BOOK_NOT_FOUND", "There is no such book.", "Search again.")


@site.write(done="Added to your wish list.")
def add_to_wish_list(call: Call, choice: Choice):
    """Put a book on the person's wish list. Adding it again changes nothing."""
    db.session.merge(Wish(customer_id=call.user.id, book_id=chosen(choice).id))


@site.consequential(done="Your order is placed.")
def prepare_order(call: Call, choice: Choice):
    """Open a summary of an order for one book. Nothing is ordered until the person confirms."""
    book = chosen(choice)
    return Summary("Order this book?", {"Book": book.title, "Total": f"€{book.price}"})


@prepare_order.commit
def order(call: Call, choice: Choice):
    return {"orderId": place_order(call.user, chosen(choice)).id}
