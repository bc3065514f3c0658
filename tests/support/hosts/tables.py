"""The site's own tables and page, for the hosts that use SQLAlchemy."""

from sqlalchemy import func, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

PAGE = """{{ ui.offer(*actions | selectattr("tool")) }}
{{ ui.notices() }}{{ ui.timeline() }}
{% for action in actions %}{% call ui.form(action) %}<input name="text">{% endcall %}{% endfor %}"""


class Base(DeclarativeBase):
    pass


class Note(Base):
    __tablename__ = "notes"
    id: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]


class Person(Base):
    __tablename__ = "people"
    id: Mapped[int] = mapped_column(primary_key=True)

    is_active = is_authenticated = True

    def get_id(self):
        return str(self.id)


class SessionStore:
    def add(self, call, text):
        call.db.add(Note(text=text))

    def count(self, call, text):
        return call.db.scalar(select(func.count()).where(Note.text == text))

    def lock(self, call):
        call.db.execute(select(Person.id).filter_by(id=1).with_for_update())
