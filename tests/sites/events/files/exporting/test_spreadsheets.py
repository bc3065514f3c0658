import codecs
import csv
import io

import pytest

from handrail_sites.events.files.exporting import spreadsheet


def cells(written):
    return list(csv.reader(io.StringIO(written.decode("utf-8-sig"), newline="")))


def test_excel_is_told_that_the_file_is_utf_8():
    written = spreadsheet(["姓名", "seats"], [["王小明", 2], ['A, "B"\nC', None]])
    assert written.startswith(codecs.BOM_UTF8)
    assert cells(written) == [["姓名", "seats"], ["王小明", "2"], ['A, "B"\nC', ""]]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1+1"])
def test_formula_stays_text(name):
    assert cells(spreadsheet([name], [[name]])) == [[f"'{name}"], [f"'{name}"]]


def test_numbers_and_ordinary_text_are_left_alone():
    assert cells(spreadsheet("abc", [[-1, "O'Neil", "'t Hart"]]))[1] == ["-1", "O'Neil", "'t Hart"]
