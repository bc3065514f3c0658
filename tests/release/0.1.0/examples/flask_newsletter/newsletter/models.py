from flask_login import UserMixin
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    pass


db = SQLAlchemy(model_class=Base)


class Editor(UserMixin, Base):  # type: ignore[misc]
    __tablename__ = "editors"
    id: Mapped[int] = mapped_column(primary_key=True)


class Reader(Base):
    __tablename__ = "readers"
    email: Mapped[str] = mapped_column(primary_key=True)


class Issue(Base):
    __tablename__ = "issues"
    number: Mapped[int] = mapped_column(primary_key=True)
    subject: Mapped[str]
    sent_to: Mapped[int | None]


class Delivery(Base):
    """The outbox. Mail cannot be rolled back, so a worker would send these after the commit."""

    __tablename__ = "deliveries"
    issue: Mapped[int] = mapped_column(ForeignKey("issues.number"), primary_key=True)
    email: Mapped[str] = mapped_column(primary_key=True)
