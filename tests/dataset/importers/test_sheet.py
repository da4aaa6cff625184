import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury.dataset.importers.columns import Columns
from transjury.dataset.importers.numbers import as_amount, as_count
from transjury.dataset.importers.sheet import Sheet
from transjury.records.errors import UserError

ROWS = [{"a": "one, two", "b": "甲"}, {"a": 'say "x"', "b": "乙\n\n丙"}]
CLEAN = 'a,b\n"one, two",甲\n"say ""x""","乙\n\n丙"\n'


def read(folder, content, name="sheet.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    columns = Columns({"a": ["a", "first one"], "b": ["b"]}, required=[["a"], ["b"]])
    return Sheet(path, columns).read(lambda row, _: row)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=,\nOur terms,\n,\n\n" + CLEAN + ",\n\n",
        CLEAN.replace("a,b", " First_One ,Ｂ"),
        CLEAN.replace("甲\n", "甲\na,b\n"),
        f"```csv\n{CLEAN}```\n",
        f"Here it is:\n\n```\n{CLEAN}```\n\nAsk if you need more.\n",
        'b;a;\n甲;one, two;\n"乙\n\n丙";"say ""x""";\n',
        'a\tb\none, two\t甲\nsay "x"\t"乙\n\n丙"',
        '{"a": "one, two", "b": "甲"}\n\n{"B": "乙\\n\\n丙", "a": "say \\"x\\"", "c": [1]}',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == ROWS


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("a,b\nx,y\none, two,甲\n", ":3: has more cells than the header"),
        ('a,b\nx,y\n"open,甲\nx,y\n', ":3: unexpected end of data"),
        ("a,b\n#NAME?,甲\n", ":2: 'a' holds the spreadsheet error #NAME"),
        ("a,first one,b\n1,2,3\n", ":1: both 'a' and 'first one' could be the a"),
        ("x,y\n1,2\n", "no header row with the columns 'a' and 'b'"),
        (" \n", "the file is empty"),
        ("a,b\nx\0y,甲\n", ":2: 'a' holds a NUL character"),
        ("a,b\nx,y\n".encode("utf-16-le"), "save the file as UTF-8"),
        ('a\tb\n"x\t甲\nlone\ny"\t乙\n', ":2: a quotation mark joins it to the next rows"),
        ("a,b\n", "has no rows"),
        ("a,b\n甲,乙\n".encode("gbk"), ":2: not UTF-8"),
        ('{"a": "x", "b": "y"}\n{"a": "x"}\n[1]\n', "(?s):2: has no 'b'.*:3: not a JSON object"),
        ('{"a": "x", "b": ["y"]}\n{"a": "x", "b": "\\ud800"}', "(?s):1: 'b' is not text.*:2: "),
    ],
)
def test_a_problem_is_named_with_its_line(tmp_path, content, problem):
    with pytest.raises(UserError, match=problem):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "rows",
    [
        [('"Buy now," she said.', "甲"), ("Prices fell.", "乙")],
        [('"Sell it all,” he said.', "甲"), ("Prices fell.", "乙"), ('She said “no."', "丙")],
        [("Yes.", '"甲'), ("No.", '乙"')],
        [('"Sell it all."', "“全部卖掉。”")],
    ],
)
def test_quotation_marks_in_a_tsv_stay_as_typed(tmp_path, rows):
    text = "a\tb\n" + "".join(f"{a}\t{b}\n" for a, b in rows)
    assert [(row["a"], row["b"]) for row in read(tmp_path, text)] == rows


def test_a_fence_inside_a_cell_is_text(tmp_path):
    code = "Run:\n```\nx = 1\n```\nDone."
    assert read(tmp_path, f'a,b\n"{code}",甲\n') == [{"a": code, "b": "甲"}]


def test_a_workbook_is_refused_with_the_way_out(tmp_path):
    with pytest.raises(UserError, match="save the sheet as CSV"):
        read(tmp_path, b"PK\x03\x04", "sheet.xlsx")


cells = st.text('x甲 ,;\t|"\n', max_size=8).map(lambda middle: f"<{middle}>")


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, separator):
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=separator).writerows([("a", "b"), *rows])
    try:
        read_back = read(tmp_path_factory.getbasetemp(), sheet.getvalue())
    except UserError as error:
        # In a TSV, a cell with a tab and a line break can look like two rows with stray quotes.
        assert separator == "\t" and "joins it to the next rows" in str(error)
        assert any("\t" in "".join(row) and "\n" in "".join(row) for row in rows)
    else:
        assert [(row["a"], row["b"]) for row in read_back] == rows


@pytest.mark.parametrize(
    "typed", ["1534.5", "1534,5", "1,534.5", "1.534,5", "1\xa0534,5", "１５３４．５"]
)
def test_amounts_in_any_style(typed):
    assert as_amount({"n": typed}, "n") == 1534.5


def test_small_and_unknown_amounts():
    typed = ["$0.001", "0,001", "1E-03", ".001", "", "N/A"]
    assert [as_amount({"n": each}, "n") for each in typed] == [0.001] * 4 + [None] * 2


@pytest.mark.parametrize("typed", ["1200", "1,200", "1.200", "1 200", "1200.0"])
def test_counts_in_any_style(typed):
    assert as_count({"n": typed}, "n") == 1200


@pytest.mark.parametrize(
    ("parse", "typed"),
    [
        (as_amount, "1,534"),
        (as_amount, "-1"),
        (as_amount, "nan"),
        (as_amount, "e5"),
        (as_count, "1.5"),
    ],
)
def test_a_doubtful_number_is_refused(parse, typed):
    with pytest.raises(UserError, match=typed):
        parse({"n": typed}, "n")
