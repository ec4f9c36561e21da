import csv
import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import psutil
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lecture_lib import datasets
from lecture_lib.datasets._csv import choosing, limits, read_table
from lecture_lib.datasets._csv import grid as csv_grid

CLEAN = "größe,price,colour,score\n1.5,1200.25,red,3.5\n2.25,30,blue,-4\n3,4500,red,5\n4,6,blue,7\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def load(tmp_path):
    def load(content, target="score", features=None, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return datasets.load_csv(path, target, features, **options)

    return load


def each_line(change):
    return "".join(change(n, line) + "\n" for n, line in enumerate(CLEAN.splitlines()))


R_TABLE = each_line(
    lambda n, line: f'"{n}" {line}' if n else '"' + line.replace(",", '","') + '"'
).replace(",", " ")

SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "one space": CLEAN.replace(",", " "),
    "aligned": each_line(lambda n, line: "".join(f"{c:>9}" for c in line.split(",")) + " "),
    "runs of tabs": each_line(lambda n, line: line.replace(",", "\t" * (1 + n % 3))),
    "spaces and a tab": CLEAN.replace(",", "  ").replace("  ", "\t").replace("\t", "  ", 1),
    "spaces, decimal commas": EUROPEAN.replace(";", " "),
    "spaces, title": "Our survey of 2024\n" + CLEAN.replace(",", " "),
    "tabs, title": "Our survey in 2024\n" + CLEAN.replace(",", "\t"),
    "savetxt": "# " + CLEAN.replace(",", " "),
    "R": R_TABLE,
    "R, tabs": R_TABLE.replace(" ", "\t"),
    "R, commas": R_TABLE.replace(" ", ","),
    "R, no quotes": R_TABLE.replace('"', ""),
    "row.names": each_line(lambda n, line: f"{n * n or 'row.names'},{line}"),
    "Order": each_line(lambda n, line: f"{n or 'Order'},{line}"),
    "mostly empty": each_line(lambda n, line: f"{line},{['pool', 3, '', 'NA', ''][n]}"),
    "spaces round quotes": each_line(lambda n, line: '"' + line.replace(",", '" , "') + '" '),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"').replace("4500", '"4,500"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("4500", "4.500"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200").replace("4500", "4 500"),
    "currency": CLEAN.replace(",1200", ",$1200").replace(",30", ",$30")
    .replace(",45", ",$45").replace(",6", ",$6"),
    "typographic minus": CLEAN.replace("-", "−"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": EUROPEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + EUROPEAN,
    "title": "Our survey, in brief\n\n" + CLEAN,
    "padded title": "Survey;;;\nYear;2024;;\n;;;\n" + EUROPEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "empty last columns": CLEAN.replace("\n", ",,\n"),
    "letter case": CLEAN.replace("score", "SCORE ").replace("4500,red", "4500,Red"),
    "pandas index": each_line(lambda n, line: f"{n - 1 if n else ''},{line}"),
    "index read twice": each_line(lambda n, line: f"{n - 1 if n else 'Unnamed: 0'},{line}"),
    "ID": each_line(lambda n, line: f"{n if n else 'PassengerId'},{line}"),
    "names": each_line(lambda n, line: f'{line},"name, {n}"'),
    "constant": each_line(lambda n, line: f"{line},{1 if n else 'one'}"),
}  # fmt: skip


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_clean_result(load, form):
    data = load(SAME[form])
    assert data.features == ("größe", "price", "colour = red")
    assert data.X.tolist() == [[1.5, 1200.25, 1], [2.25, 30, 0], [3, 4500, 1], [4, 6, 0]]
    assert (data.y.tolist(), data.classes, data.left_out) == ([3.5, -4, 5, 7], (), 0)


def workbook():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return file.getvalue()


REFUSED = {
    "": "empty",
    "\ufeff": "empty",
    " \n\n": "empty",
    HEADER: "no row",
    f"{HEADER}\n1,2,red,3": "only one row",
    BODY: "no column 'score'.*'column 1'",
    BODY.replace("1200", "12OO"): "Row 1 is neither header nor data.*'1.5'",
    CLEAN.replace("price", "7"): "neither header nor data.*'7'",
    "body mass score\n1 2\n3 4\n5 7": "3 names, but row 2 has 2 cells.*names with spaces",
    "x score\n1.5 2 3\n2.5 3 4\n3.5 1 1": "2 names, but row 2 has 3 cells",
    "x,score\n1,5,2\n3,5,4": "2 names, but row 2 has 3 cells.*commas",
    "x score\n1O 2\n3 4\n5 7": "'1O' in row 2",
    "x score\n1 2\n3\n5 7\n6 1": "Row 3 should have 2 cells, but has 1",
    '"' + CLEAN: "quotation mark",
    "x,score\nann,1\nbob,2\ncy,6\ndi,3\ned,3\nAverage,3": "Row 7 is a summary",
    "?,?\nNA,NA\n?,NA\nNA,?": "nothing but gaps",
    CLEAN + CLEAN: "Row 6.*repeated",
    CLEAN.replace("price", "größe"): "two columns 'größe'",
    CLEAN.replace("price", ""): "Row 1 has 3 names, but row 2 has 4 cells",
    "x,score\n1,5,2,5\n3,5,4,5": "commas without quotes",
    CLEAN.replace("30,", ""): "Row 3 should have 4 cells, but has 3",
    "\n\n" + CLEAN.replace("30,", "30,5,"): "Row 5 should have 4 cells, but has 5",
    "Title\n\n" + CLEAN.replace("\n3,4500", "\n \n3,45OO"): "'price': '45OO' in row 7",
    CLEAN.replace("4500", "inf"): "'inf' in row 4",
    CLEAN.replace("4500", "1e300"): "'1e300' in row 4",
    CLEAN.replace(",30,", ',"30,5",'): "'price'.* in row [23] is not a number",
    CLEAN.replace(",red", ',"red'): "Row 2 has a quotation mark",
    CLEAN + "Total,5736.25,,11.5": "Row 6 is a summary",
    "x;score\n1,234;1\n5,678;2\n12;5": "'1,234' in row 2.*decimals or for thousands",
    "x;score\n1.234;1\n5.678;2\n12;5": "'1.234' in row 2.*decimals or for thousands",
    'x,score\n"1,234",1\n"5,678",2\n12,5': "decimals or for thousands",
    'x,score\n1.234,0.5\n5.678,2\n"2,5",5': "decimals or for thousands",
    "x,score\n1,2\n3,2": "'score' is constant",
    "x,score\n1,a\n3,a\n?,b": "only one class",
    "x,score\n1,2\n1,3": "no feature.*'x': it is constant",
    "x,score\n1,\n,3\n4,5": "Too few complete rows",
    "x,y\n1,2\n3,4": "no column 'score'.*'x'",
    "Dear reader\nthis is a letter\nand no more": "not a table",
    '[{"x": 1, "score": 2},\n{"x": 3, "score": 4}]': "JSON",
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR": "Save it as CSV",
    workbook(): "Excel workbook",
}


@pytest.mark.parametrize("content", REFUSED, ids=REFUSED.values())
def test_bad_or_ambiguous_files_get_a_message_with_the_cause(load, content):
    with pytest.raises(ValueError, match=REFUSED[content]):
        load(content)


def test_an_ambiguous_mark_is_settled_by_another_column_or_by_the_caller(load):
    assert load("x;score\n1.234;1,5\n5.678;2").x.tolist() == [1234, 5678]
    assert load("x;score\n1.234;1.5\n5.678;2").x.tolist() == [1.234, 5.678]
    assert load("x,score\n1.234,1\n5.678,2").x.tolist() == [1.234, 5.678]
    assert load("x;score\n1,234;1\n5,678;2", decimal=",").x.tolist() == [1.234, 5.678]
    assert load("x;score\n1,234;1\n5,678;2", decimal=".").x.tolist() == [1234, 5678]


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a", "NaN", "#DIV/0!", "None", "-"])
def test_only_a_gap_in_a_chosen_column_costs_a_row(load, capsys, gap):
    content = CLEAN.replace("4500", gap)
    data = load(content)
    assert (data.y.tolist(), data.left_out) == ([3.5, -4, 7], 1)
    assert "Left out 1 of 4 rows for gaps: 1 in 'price'" in capsys.readouterr().out
    assert load(content, features=["GRÖSSE"]).left_out == 0


def test_a_typo_in_a_column_that_is_not_chosen_does_no_harm(load):
    assert len(load(CLEAN.replace("4500", "45OO"), features="colour")) == 4


def column(*cells):
    return "x,score\n" + "".join(f"{cell},{n}.5\n" for n, cell in enumerate(cells * 3))


@pytest.mark.parametrize(
    ("cells", "features", "left_out"),
    [
        (["None", "Some", "Lots"], ("x = Lots", "x = None", "x = Some"), 0),
        (["NA", "EU", "AS"], ("x = AS", "x = EU", "x = NA"), 0),
        (["NA", "male", "female"], ("x = male",), 3),
        (["0", "1", "2+"], ("x = 0", "x = 1", "x = 2+"), 0),
        (["AA", "Aa", "aa"], ("x = AA", "x = Aa", "x = aa"), 0),
        (["1st", "2nd", "3rd"], ("x = 1st", "x = 2nd", "x = 3rd"), 0),
    ],
)
def test_categories_that_look_like_something_else(load, cells, features, left_out):
    data = load(column(*cells))
    assert (data.features, data.left_out) == (features, left_out)
    assert any("'NA'" in note for note in data.notes) == ("NA" in cells)


def test_the_task_is_inferred_and_can_be_changed(load):
    assert load(CLEAN, "colour").classes == ("blue", "red")
    assert load(CLEAN, "colour").y.tolist() == [1, 0, 1, 0]
    assert load(column(0, 1, 2), "x").classes == ("0", "1", "2")
    assert load(column(0, 1), "x", task="regression").classes == ()
    assert load(column(3, 5, 10), "x").y[:3].tolist() == [3, 5, 10]
    assert load(column(3, 5, 10), "x", task="classification").classes == ("3", "5", "10")
    with pytest.raises(ValueError, match="regression needs numbers"):
        load(CLEAN, "colour", task="regression")


def test_columns_asked_for_by_name_are_used_or_refused(load):
    many = column(*(f"name {n}" for n in range(150)))
    with pytest.raises(ValueError, match="'x': it holds over 100 different texts"):
        load(many, features=["x"])
    with pytest.raises(ValueError, match="'one': it is constant"):
        load(SAME["constant"], features=["one"])
    with pytest.raises(ValueError, match="cannot also be a feature"):
        load(CLEAN, features=["Score"])
    assert load(SAME["ID"], features=["PassengerId"]).x.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("content", "X", "y"),
    [
        ("1.5,2/2.5,4/3.5,7", [[1.5], [2.5], [3.5]], [2, 4, 7]),
        (" 1.5   2/ 2.5   4/13.5   7", [[1.5], [2.5], [13.5]], [2, 4, 7]),
        ("1,5;2;;/2,5;4;;/3,5;7;;", [[1.5], [2.5], [3.5]], [2, 4, 7]),
        ("Some points/$1,2/$2,4/$3,7", [[1], [2], [3]], [2, 4, 7]),
        ("0,1,2/1,3,4/2,2,7", [[0, 1], [1, 3], [2, 2]], [2, 4, 7]),
        ("1999,2000/2001,2003/1980,2007", [[1999], [2001], [1980]], [2000, 2003, 2007]),
        ("M,2/F,4/M,7", [[1], [0], [1]], [2, 4, 7]),
        ("red,yes/blue,no/red,no/blue,yes", [[1], [0], [1], [0]], [1, 0, 0, 1]),
        ("1,,3/1,2,4/2,3,7/3,5,8", [[1, 2], [2, 3], [3, 5]], [4, 7, 8]),
    ],
)
def test_a_table_with_no_header_keeps_its_first_row(load, content, X, y):
    data = load(content.replace("/", "\n"), -1)
    assert (data.X.tolist(), data.y.tolist()) == (X, y)
    assert data.features[0].startswith("column 1")
    assert len(data) + data.left_out == content.removeprefix("Some points/").count("/") + 1
    assert any("No header" in note for note in data.notes)


def test_spaces_and_tabs_divide_one_row_but_not_a_name_between_tabs():
    table = read_table(b'1.5  2\t"ann lee"\n2.5  4\t"bob"\n3.5  7\t"cy"')
    assert [c.first[0] for c in table.columns] == ["1.5", "2", "ann lee"]
    table = read_table(b"item name\tunit price\nItem 1\t1 200\nItem 2\t4 500")
    assert table["unit price"].values.tolist() == [1200, 4500]


def test_columns_are_found_by_position(load):
    data = load(R_TABLE, 0, [-1, 1])
    assert (data.target, data.features) == ("größe", ("score", "price"))
    for position in (4, -5, None):
        with pytest.raises(ValueError, match="position"):
            load(CLEAN, position)


def test_mostly_empty_columns_cost_no_rows_unless_asked_for(load):
    content = "a,s,u,b\n1,p,NA,2\n2,q,NA,5\n3,NA,p,7\n4,NA,q,8\n5,NA,NA,9"
    data = load(content, "b")
    assert (len(data), data.features) == (5, ("a",))
    assert "Not using 's': it is mostly empty." in data.notes
    assert len(load(content, "b", ["s"])) == 2


@pytest.mark.parametrize("features", [None, ["x", "c"]])
@pytest.mark.parametrize("values", ["12", "pq"])
def test_a_column_that_gaps_make_constant_is_left_out_with_its_own_gaps(load, features, values):
    data = load("x,c,score\n1,{0},2\n2,{0},5\n?,{1},7\n4,?,8".format(*values), features=features)
    assert (data.features, data.y.tolist()) == (("x",), [2, 5, 8])
    assert "Not using 'c': it is constant in the rows used." in data.notes


@pytest.mark.parametrize("word", ["average", "Mean", "total"])
@pytest.mark.parametrize("line", ["{n},{rating},{n}.5", "{rating},{n},{n}.5"])
def test_a_last_rating_is_not_a_summary(load, word, line):
    rows = [line.format(n=n, rating=r) for n, r in enumerate(["good", "bad"] * 3 + [word])]
    data = load("\n".join(["a,b,score", *rows]))
    assert len(data) == 7 and f"Row 8, with '{word}', is taken as data." in data.notes


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (column(0, 1, 2, 3, 4), "The task for 'x' is taken to be classification."),
        (column(3, 4, 5), "The task for 'x' is taken to be regression."),
        ("x;z\n1,360;2,6\n2,500;3", "In 'x', '1,360' in row 2 is 1.36, with"),
        ("x;z\n1,360;1\n2,6;3", "In 'x', '1,360' in row 2 is 1.36, with"),
        ("x;z\n1.360;2.6\n2.500;3", "In 'x', '1.360' in row 2 is 1.36, with"),
        ("x;z\n1.360;2,6\n2.500;3", "In 'x', '1.360' in row 2 is 1360, with ','"),
        ("x,z\np,r\nq,s\np,s\nq,r", "Row 1 is taken as the header."),
        ('"x" "z"\n"1" 1 2\n"2" 3 5', "Not using the first column: it has no name"),
    ],
)
def test_each_guess_is_printed_and_kept(load, capsys, content, note):
    notes = load(content, "x").notes
    assert capsys.readouterr().out.splitlines() == list(notes)
    assert any(kept.startswith(note) for kept in notes)


def test_years_can_be_names(load):
    assert load("2019,2020,2021,score\n1,2,3,4\n5,6,7,8").features == ("2019", "2020", "2021")
    assert load("land,1990,2000\np,1,2\nq,6,7\nr,2,4", "2000").features == ("1990",)
    assert load("land,2020\np,1\nq,6\np,2\nq,2", "2020").y.tolist() == [1, 6, 2, 2]
    assert load("0,1,2\n0.5,2,3\n1.5,6,7", "2").features == ("0", "1")


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (csv_grid, "MAX_BYTES", 20),
        (csv_grid, "MAX_COLUMNS", 3),
        (csv_grid, "MAX_CELLS", 10),
        (choosing, "MAX_CELLS", 10),
    ],
)
def test_limits(load, monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(ValueError, match="limit"):
        load(CLEAN)


def leave_free(monkeypatch, megabytes):
    monkeypatch.setenv("JPY_PARENT_PID", str(os.getpid()))
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    used = sum(getattr(m, "pss", m.rss) for m in (p.memory_full_info() for p in family))
    monkeypatch.setenv("MEM_LIMIT", str(int(used + limits.FOR_THE_LABS + megabytes * 1e6)))


def test_a_file_that_cannot_fit_is_refused_unread(tmp_path, monkeypatch):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(100_000_000)  # Its NUL bytes would get another message, were they read.
    leave_free(monkeypatch, 300)
    with pytest.raises(ValueError, match="600 MB of memory"):
        datasets.load_csv(path, "y")


def test_short_cells_and_categories_count_towards_memory(load, monkeypatch):
    leave_free(monkeypatch, 0)
    for content in (
        "x,score\n" + "1,2\n3,5\n" * 10**6,
        column(*[f"c{n}" for n in range(99)] * 400),
    ):
        with pytest.raises(ValueError, match="of memory"):
            load(content)
    assert len(load(CLEAN)) == 4


def test_the_other_kernels_count_towards_memory(monkeypatch):
    leave_free(monkeypatch, 300)
    limits.check_memory(200_000_000)
    code = "held = b'x' * 200_000_000; print(flush=True); input()"
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as kernel:
        kernel.stdout.readline()
        with pytest.raises(ValueError, match="other kernels"):
            limits.check_memory(200_000_000)
        kernel.communicate(b"\n")


def test_rows_keep_their_order_across_blocks(load, monkeypatch):
    for size in (1, 5, 100):
        monkeypatch.setattr(csv_grid, "BLOCK", size)
        assert load(CLEAN).X[:, 1].tolist() == [1200.25, 30, 4500, 6]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nothing\.csv"):
        datasets.load_csv(tmp_path / "nothing.csv", "y")


def test_arrow_is_not_imported_until_a_file_is_read():
    code = "import sys, lecture_lib.datasets; assert not {'pyarrow', 'bs4'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


# In Windows-1252, é€€ is also valid UTF-8, which no reader could tell.
NAMES = st.text('ab é€$<>_",;\n', max_size=6).map(lambda middle: f"n{middle}x".replace("€€", "€"))
NUMBERS = st.floats(-1e30, 1e30) | st.integers(-9999, 9999).map(lambda n: n / 1000)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    names=st.lists(NAMES, min_size=3, max_size=3, unique=True),
    rows=st.lists(st.lists(NUMBERS, min_size=3, max_size=3), max_size=8),
    form=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", ",,", " ."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    title=st.booleans(),
)
@example(
    names=["nx", "n;x", "n \n x"], rows=[], form=" .", encoding="utf-8", ending="\n", title=False
)
@example(
    names=["nx", "n\nx", 'n" ,x'], rows=[], form=",.", encoding="utf-8", ending="\n", title=False
)
def test_what_is_written_is_read_back(names, rows, form, encoding, ending, title):
    rows = [[0.5, 1.5, 2.5], [-1.0, -2.0, -3.0], *rows]
    writer = csv.writer(text := io.StringIO(), delimiter=form[0], lineterminator=ending)
    writer.writerows([["My table"], []] * title + [names])
    writer.writerows([repr(value).replace(".", form[1]) for value in row] for row in rows)
    data = choosing.choose(read_table(text.getvalue().encode(encoding)), names[-1], None, None)
    assert [*data.features, data.target] == names
    assert np.column_stack([data.X, data.y]).tolist() == rows


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    rows=st.lists(st.lists(NUMBERS, min_size=3, max_size=3), min_size=2, max_size=6),
    separator=st.sampled_from([",", ", ", "\t", " ", "   ", " \t"]),
)
def test_numbers_with_no_header_are_all_read_back(rows, separator):
    rows = [*rows, [0.5, 1.5, 2.5]]
    table = read_table("\n".join(separator.join(map(repr, row)) for row in rows).encode())
    assert np.column_stack([c.values for c in table.columns]).tolist() == rows


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text('ab01.,,;;\n\n\r"  \t#-$é', max_size=60))
def test_any_text_is_read_or_refused_in_our_own_words(text):
    try:
        table = read_table(text.encode())
        assert np.isfinite(choosing.choose(table, -1, None, None).X).all()
    except ValueError as error:
        assert type(error) is ValueError and str(error)[0] in "ACRT'"


@pytest.mark.parametrize(("first", "kept"), [(0, False), (1, False), (1990, True)])
def test_with_no_header_a_first_column_that_counts_the_rows_is_no_feature(load, first, kept):
    """In a file sorted by class, it would give the answer away."""
    data = load("".join(f"{first + n},{n * 7 % 5}.5,{'ab'[n // 4]}\n" for n in range(8)), -1)
    assert data.features == ("column 1",) * kept + ("column 2",)


def test_a_count_stays_if_it_is_the_only_feature(load):
    assert load("".join(f"{n},{n * n}.5\n" for n in range(1, 9)), -1).features == ("column 1",)


def test_codes_among_numbers_are_left_out_by_default_and_refused_by_name(load):
    tickets = [f"A/{n} 21" if n % 3 == 0 else 3700 + 11 * n for n in range(12)]
    text = "ticket,age,score\n" + "".join(f"{t},{n * n},{n}.5\n" for n, t in enumerate(tickets))
    assert load(text).features == ("age",)
    with pytest.raises(ValueError, match="'A/0 21' in row 2 is not a number"):
        load(text, features=["ticket"])


@pytest.mark.parametrize(("ending", "hinted"), [("", True), (".5", False)])
def test_a_target_that_may_be_class_codes_says_how_to_classify(load, ending, hinted):
    data = load("x,score\n" + "".join(f"{n}.1,{1 + n % 3}{ending}\n" for n in range(9)))
    assert not data.classes and ("set the task to classification" in data.notes[-1]) == hinted


def test_a_missing_name_says_that_no_header_was_found(load):
    with pytest.raises(ValueError, match=r"no column 'score'.*above row 2 was skipped.*No header"):
        load("# x score\n1 3.6 79\n2 1.8 54\n3 3.3 74\n")
