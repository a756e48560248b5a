import sys

from rich.cells import cell_len

from peloton.cli.output import print_table

HEADINGS = [">Bib", "Rider", ">Time"]


def test_columns_line_up_whatever_the_letters_and_markup_stays_text(capsys):
    print_table(HEADINGS, [(1, "新城 [red]", "4:21:07"), (112, "Ek", "s.t."), ("",)])
    assert capsys.readouterr().out.splitlines() == [
        "Bib  Rider          Time",
        "  1  新城 [red]  4:21:07",
        "112  Ek             s.t.",
        "",
    ]


def test_a_narrow_terminal_wraps_the_text_and_keeps_the_figures(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    name = "Maria de los Angeles Fernandez de la Cruz y Borbon"
    print_table(HEADINGS, [(1, name, "4:21:07")])
    _, *lines = capsys.readouterr().out.splitlines()
    assert max(map(cell_len, lines)) == 40
    assert lines[0].endswith("4:21:07")
    assert " ".join(line[5:31].strip() for line in lines) == name
