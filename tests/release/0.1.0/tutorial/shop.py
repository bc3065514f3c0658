from flask_login import UserMixin
from flask_sqlalchemy import SQLAlchemy

db = SQLAlchemy()


class Customer(UserMixin, db.Model):
    id = db.Column(db.Integer, primary_key=True)


class Book(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    title = db.Column(db.String)
    price = db.Column(db.Integer)


class Wish(db.Model):
    customer_id = db.Column(db.ForeignKey("customer.id"), primary_key=True)
    book_id = db.Column(db.ForeignKey("book.id"), primary_key=True)


class Order(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    customer_id = db.Column(db.ForeignKey("customer.id"))
    book_id = db.Column(db.ForeignKey("book.id"))


def place_order(customer, book):
    order = Order(customer_id=customer.id, book_id=book.id)
    db.session.add(order)
    db.session.commit()
    return order
