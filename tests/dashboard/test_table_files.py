import csv
import json

import pytest

from transjury.dashboard.table_files import write_table


def written(tmp_path, rows):
    assert write_table(tmp_path / "table", ["text", "number"], rows) == len(rows)
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.reader(sheet))[1:], json.loads((tmp_path / "table.json").read_bytes())


@pytest.mark.parametrize(
    "text", ["=1+1", " =A1", "\n+1", "- item", "@SUM(1)", "＝1", "\tx", "007", "1/2", "1e5", "TRUE"]
)
def test_a_spreadsheet_gets_text_as_text_and_json_gets_it_exactly(tmp_path, text):
    sheet, exact = written(tmp_path, [(text, -1.5)])
    assert sheet == [[f"'{text}", "-1.5"]]
    assert exact == [{"text": text, "number": -1.5}]


def test_ordinary_text_is_unchanged_in_a_table_of_any_length(tmp_path):
    rows = [(f'2 通胀, "$x={n}$"\r\nnext', None) for n in range(4_001)]
    sheet, exact = written(tmp_path, rows)
    assert sheet == [[text, ""] for text, _ in rows]
    assert [tuple(row.values()) for row in exact] == rows


def test_an_empty_table_is_valid(tmp_path):
    assert written(tmp_path, []) == ([], [])
