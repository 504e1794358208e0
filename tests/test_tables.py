"""CSV tables, for data and results alike."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regcheck.capture.user_data import read_data
from regcheck.errors import RegcheckError
from regcheck.model.formula import variables_of
from regcheck.text.table import read_table, table_text


def table(text):
    return read_table(text, lambda cells: "y" in cells)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('x,y,note\n1,2,ok\n3,4,"oops\n5,6,ok\n', "line 3 opens a quote that is never closed"),
        ('x,y,note\n1,2,ok\n3,4,"cut sho', "line 3 opens a quote that is never closed"),
        ('x,y,note\n1,2,ok\n"', "line 3 opens a quote that is never closed"),
        ('x,y,"note\n1,2,ok\n', "line 1 opens a quote that is never closed"),
        ('"A title\nx,y,note\n1,2,ok\n', "line 1 opens a quote that is never closed"),
        ('x,y,a,b\n1,2,"two\nlines","oops\n3,4,,\n', "line 3 opens a quote that is never closed"),
        ('x,y,note\n1,2,"oops\n3,4,ok\n5,6,5" pipe\n7,8,ok\n', "line 2 opens a quote that closes only on line 4"),
        ('x,y,note\n1,2,"oops\n3,4,"fine"\n7,8,ok\n', "line 2 opens a quote that closes only on line 3"),
        ('x,note,y\n1,",2\n3,",4\n5,ok,6\n', "line 2 opens a quote that closes only on line 3"),
        ('note;x;y\n"a;1,5;2,5\nb";3,5;4,5\n', "line 2 opens a quote that closes only on line 3"),
        ('x,y,"note\n1,2,a"\n3,4,b\n', "line 1 opens a quote that closes only on line 2"),
        ("x,y,note\n" + "1,2,\n" * 1500 + '1,2,"\n' + "3,4,ok\n" * 30_000, "line 1502: a cell runs on"),
    ],
    ids=range(12),
)
def test_a_stray_quote_swallows_no_rows(text, message, ending):
    with pytest.raises(RegcheckError, match=message):
        read_data(text.replace("\n", ending).encode(), variables_of("y ~ x"))


def test_a_stray_quote_hides_no_wrong_result(cli):
    ran = cli("compare", b'case,quantity,label,value,note\nad-spend,n_obs,,10,"see\nad-spend,sigma,,999,\n')
    assert ran.code == 2
    assert "line 2 opens a quote" in ran.err


def test_a_note_may_hold_line_breaks_commas_and_quotes():
    read = table('x,y,note\n1,2,"first\nred, green, blue"\n\n , ,\n3,4,5" pipe\n5,6,"said ""no""" \n')
    assert read.columns[1:] == [["2", "4", "6"], ["first\nred, green, blue", '5" pipe', 'said "no"']]
    assert list(read.lines) == [3, 6, 7]


CELLS = st.sampled_from(
    ["1", "a", "", " b ", '"c"', '""', '"d,e"', '"f""g"', 'h"', '"i" ', ' "j"', '"k"l"m"', '"', "\r"]
)


@settings(max_examples=300)
@given(st.lists(st.lists(CELLS, min_size=2, max_size=2) | st.lists(CELLS, max_size=3), max_size=3), st.booleans())
def test_the_quick_way_for_regular_text_reads_what_csv_reads(rows, is_ended):
    def outcome(text):
        try:
            return table(text).columns
        except RegcheckError:
            return None

    text = "\n".join(map(",".join, [["x", "y"], *rows])) + "\n" * is_ended
    assert outcome(text) == outcome("\n" + text)  # a blank line above the header rules the quick way out


def test_a_table_says_which_cells_stood_in_quotes():
    read = table('"","g","y"\n"1","10",2\n"","",""\n"2",NA,3\n"3", """a\nb",4" \n')
    assert read.in_quotes() == [[True, True, True], [True, False, True], [False, False, False]]


@pytest.mark.parametrize("level", ["-", "+", "++", "+/-", "-1", "+0.5"])
def test_signs_and_numerals_are_written_as_they_are(level):
    assert table_text([["y"], [level]]) == f"y\n{level}\n"
    assert table(f"y\n{level}\n'{level}\n").columns == [[level, level]]


@pytest.mark.parametrize("text", ["=A1", "+cmd|' /C calc'!A0", "-1+x", "@SUM(A1)", "-1-1", "--A1", "'=A1", "'-"])
def test_what_a_spreadsheet_would_run_is_guarded_and_read_back(text):
    written = table_text([["x", "y"], [text, 1.0]])
    assert written == f"x,y\n'{text},1\n"
    assert table(written).columns[0] == [text]
