from transjury.reports import Table
from transjury.reports.terminal import print_table


def test_columns_line_up_in_any_script_and_cells_stay_text(capsys):
    rows = [("通胀", "1"), ("[red]:cat:\x1b", "1,000")]
    print_table(Table("Counts", ("Name", "N"), rows, caption="Two rows.", subject="a:p"))
    assert capsys.readouterr().out.splitlines() == [
        "",
        "Counts: a:p",
        "Name             N",
        "通胀             1",
        "[red]:cat:\ufffd  1,000",
        "Two rows.",
    ]


def test_a_piped_row_stays_on_one_line(capsys):
    print_table(Table("", ("Id", "About"), [("a", "word " * 60 + "end")]), figures=False)
    assert capsys.readouterr().out == f"Id  About\na   {'word ' * 60}end\n"
