from flask import Flask, redirect, render_template
from flask_login import LoginManager, current_user, login_user

from shop import Book, Customer, Order, Wish, db

app = Flask(__name__)
app.config.update(SECRET_KEY="change me", SQLALCHEMY_DATABASE_URI="sqlite:///shop.db")
app.config.from_prefixed_env()
db.init_app(app)
LoginManager(app).user_loader(lambda id: db.session.get(Customer, int(id)))

with app.app_context():
    db.create_all()
    db.session.merge(Book(id=1, title="Middlemarch", price=12))
    db.session.merge(Book(id=2, title="Moby-Dick", price=9))
    db.session.commit()


@app.get("/")
def home():
    if not current_user.is_authenticated:  # A real site would ask for a password.
        db.session.add(customer := Customer())
        db.session.commit()
        login_user(customer)
        return redirect("/")
    wished = {wish.book_id for wish in Wish.query.filter_by(customer_id=current_user.id)}
    orders = Order.query.filter_by(customer_id=current_user.id).count()
    return render_template("home.html", books=Book.query.all(), wished=wished, orders=orders)


from handrail.hosts.flask import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger

import actions

with app.app_context():
    upgrade_ledger(db.engine)
Handrail(actions.site, db).init_app(app)
app.jinja_env.globals["actions"] = actions
