import re
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from handrail_sites.events import files
from support.event_files import problem_of

SOURCE = Path(files.__file__).parent


@pytest.fixture(scope="module")
def chinese():
    translations = {}
    for path in SOURCE.glob("locales/zh_TW/*.po"):
        with path.open("rb") as file:
            translations |= {message.id: message.string for message in read_po(file) if message.id}
    return translations


def test_every_message_has_a_translation_with_the_same_values(chinese):
    templates = {found[2] for found in extract_from_dir(SOURCE, keywords={"N_": None})}
    assert chinese.keys() == templates
    for template, translation in chinese.items():
        values = [set(re.findall(r"%\(\w+\)s", text)) for text in (template, translation)]
        assert translation
        assert values[0] == values[1]


def test_problem_is_shown_in_chinese_with_its_value(chinese):
    problem = problem_of("title,start,level\nTalk,2031-03-08,100%\n")
    assert problem.translated(chinese.get).startswith("「100%」不是有效的程度")
