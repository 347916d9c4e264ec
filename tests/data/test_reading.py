"""A table reads the same however it was saved. The flats are made up."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from iml_tutor.core.errors import TutorError
from iml_tutor.core.texts import decoded
from iml_tutor.data import sheets
from iml_tutor.data.dataset import read_dataset
from iml_tutor.data.leakage import leaking_features
from iml_tutor.render.facts import about_data
from iml_tutor.study import Study

CASES = Path(__file__).parents[1] / "cases" / "tables"
CLEAN = """size,area,lift,built,price
40.5,Süd,yes,2011-09-17,1200.5
61,NA,no,2012-01-02,2100
,Süd,no,2012-03-04,1750
80.25,None,yes,,3300
"""
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
DATES = {"2011-09-17": "17.09.2011", "2012-01-02": "2.1.2012", "2012-03-04": "04.03.12"}


def replaced(text, pairs):
    for old, new in pairs.items():
        text = text.replace(old, new)
    return text


@pytest.fixture
def read(tmp_path):
    def call(content, target="price", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dataset(path, target, **options)

    return call


def assert_is_the_clean_table(dataset):
    table = dataset.table
    assert [name.lower() for name in table.names] == ["size", "area", "lift", "built"]
    assert [
        list(map(c.text, codes)) for c, codes in zip(table.columns, table.codes.T, strict=True)
    ] == [
        ["40.5", "61", "(gap)", "80.25"],
        ["Süd", "NA", "Süd", "None"],
        ["yes", "no", "no", "yes"],
        ["2011-09-17", "2012-01-02", "2012-03-04", "(gap)"],
    ]
    assert table.target.tolist() == [1200.5, 2100, 1750, 3300]


def as_markdown(rule, outer="|"):
    header, *rows = (f"{outer} {line.replace(',', ' | ')} {outer}" for line in CLEAN.splitlines())
    return "\n".join([header, rule, *rows, ""])


SAVED = {
    "markdown": as_markdown("|---|---|---|---|---|"),
    "markdown, aligned": as_markdown("| ---: | :-- | :-: | - | --: |").replace("size", "**size**"),
    "markdown, bare": as_markdown("--- | --- | --- | --- | ---", "").replace("\n  |", "\n| |"),
    "markdown in prose": "# Flats\n\n" + as_markdown("|-|-|-|-|-|") + "\nAll are made up.\n",
    "fenced": f"```csv\n{CLEAN}```\n",
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "thousands": replaced(GERMAN, {"1200": "1.200", "2100": "2.100", "3300": "3 300"}),
    "dollars": replaced(CLEAN, {"1200.5": '"$1,200.50"', "2100": '"$2,100"'}),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Flats, by price\nexported 2012\n\n" + GERMAN,
    "padded title": "price,,,,\n,,,,\n" + CLEAN,
    "empty rows and columns": CLEAN.replace("\n", ",,\n\n,,,,,,\n"),
    "spaces and case": replaced(CLEAN, {",": " , ", "price": "PRICE", "size": " Size"}),
    "a spelling": CLEAN.replace("None,yes", "None,YES"),
    "gap words": replaced(CLEAN, {"\n,S": "\nn/a,S", ",,3300": ",NA,3300"}),
    "day first": replaced(CLEAN, DATES),
    "month first": replaced(
        CLEAN, dict(zip(DATES, ["9/17/2011", "1/2/2012", "4 Mar 2012"], strict=True))
    ),
    "two kinds of date": CLEAN.replace("2011-09-17", "17/09/2011"),
    "totals": CLEAN + "Total,,,,8350.5\nSource: made up\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_saved_table_reads_like_the_clean_one(read, how):
    assert_is_the_clean_table(read(SAVED[how]))


def test_a_workbook_reads_like_the_clean_table(read, tmp_path):
    read(CLEAN)
    frame = pd.read_csv(
        tmp_path / "table.csv", keep_default_na=False, na_values="", parse_dates=["built"]
    )
    with pd.ExcelWriter(tmp_path / "table.xlsx") as book:
        pd.DataFrame({"About": ["made up"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Flats", index=False, startrow=2, startcol=1)
    assert_is_the_clean_table(read_dataset(tmp_path / "table.xlsx", "price"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("61", "big"), "column size: It holds numbers, but row 2 has 'big'"),
        (CLEAN.replace("2100", "free"), "column price: .* row 2 has 'free'"),
        (CLEAN.replace("61", '"6,1"'), "mixes decimal points and commas"),
        ("size;price\n1.200;1\n3.400;2\n", "1.200 could mean 1200"),
        ("day,price\n01/02/2024,1\n03/02/2024,2\n", "day and month"),
        (CLEAN.replace("2012-01-02", "2012-02-30"), "is no date"),
        (CLEAN.replace("61,", "6,1,"), "Row 2, .* has 6 cells"),
        (CLEAN.replace("61,", '"61,'), "Check the quotes"),
        (CLEAN.replace("area", "size"), "Two columns are called 'size'"),
        (",column 1,price\n1,2,3\n", "Two columns are called 'column 1'"),
        (CLEAN.replace("price", "prize"), "Did you mean 'prize'"),
        (CLEAN.replace("61", "1e300"), "beyond"),
        ("1,2\n3,4\n", "holds no names"),
        ("size,price\n", "no rows"),
        ("\n\n", "empty"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(read, content, message):
    with pytest.raises(TutorError, match=message):
        Study(data=read(content))


def test_a_broken_column_does_no_harm_unless_it_is_wanted(read):
    broken = CLEAN.replace("61", "big")
    assert Study(features=("lift",), data=read(broken)).table.names == ("lift",)
    assert "big" in read(broken, categories=["Size"]).table.columns[0].categories


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    with pytest.raises(TutorError, match="too large"):
        read(CLEAN)


def test_ids_are_left_out_and_a_sum_that_gives_the_target_away_is_pointed_out(read):
    random = np.random.default_rng(0)
    days = pd.DataFrame(random.integers(99, size=(40, 3)), columns=["temp", "casual", "registered"])
    days = days.assign(n=days.index + 1, day=pd.date_range("2011-01-01", periods=40))
    study = Study(data=read(days.assign(cnt=days.casual + days.registered).to_csv(), "cnt"))
    facts = about_data(study)
    assert study.table.names == ("temp", "casual", "registered")
    assert "n (a row's id), day (a running date)" in facts["Data"]
    assert "cnt follows exactly from casual and registered" in facts["Warning"]
    assert leaking_features(read(days.assign(y=np.exp(days.temp / 9)).to_csv(), "y").table) == [
        "temp"
    ]
    assert not leaking_features(Study().table)


def test_a_short_count_from_1_is_a_feature(read):
    assert Study(data=read("x,price\n1,2\n2,4\n3,7\n4,9\n")).table.names == ("x",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["", "temp °C,preis €", "é", "“a” – ‘b’…", "&amp; <b>ü</b>", '<?xml encoding="koi8-r"?>Süd'],
)
def test_text_comes_back_as_it_was_saved(text, encoding, caplog):
    assert decoded(f"{text}\n".encode(encoding)) == f"{text}\n"
    assert decoded(b"") == ""
    assert not caplog.records


def test_a_short_table_in_utf_8_keeps_its_names():
    table = read_dataset(CASES / "celsius.csv", "preis €").table
    assert (table.names, table.target_name) == (("temp °C",), "preis €")


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CLEAN.encode(), mtime=0),
        np.random.default_rng(0).bytes(2000),
        b"size,price\n1,\x002\n",
        CLEAN.encode("utf-16")[:-1],
        '<?xml encoding="cp1251"?>\nЃ,price\n1,2\n'.encode("cp1251"),
    ],
    ids=["packed", "random", "null", "cut off", "declared"],
)
def test_what_is_no_text_is_refused(read, content):
    with pytest.raises(TutorError, match="not a text file"):
        read(content)


def one_column(cells, beside="1", separator="\t"):
    """The cells as the column `price`. What stands beside them may show the decimal mark."""
    return f"x{separator}price\n" + "".join(f"{beside}{separator}{c}\n" for c in cells.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (one_column("650 950 1.100"), "row 3, 1.100 could mean 1100 or the decimal 1.1. Save"),
        (one_column("650 950 1,100"), "row 3, 1,100 could mean 1100"),
        (one_column("650 950 1.100", "0.5"), "row 3, 1.100 could mean"),
        (one_column("650 950 1,100", "0,5", ";"), "row 3, 1,100 could mean"),
        (one_column("650 NA 650 €1.100"), "row 4, €1.100 could mean 1100"),
        (one_column("-650 -1.125"), "row 2, -1.125 could mean -1125"),
        (one_column("1200 1.100"), "row 2, 1.100 could mean"),
        (one_column("950 45.000 120.000"), "row 2, 45.000 could mean 45000"),
        (one_column("1.100 1.250 2.400"), "row 1, 1.100 could mean"),
        (one_column("0 12.000 45.500"), "row 2, 12.000 could mean"),
        (one_column("12% 0 0.12"), "percentages and plain numbers: 12% in row 1, 0.12 in row 3"),
        (one_column("1 50%"), "50% in row 2, 1 in row 1"),
    ],
)
def test_a_number_that_could_mean_two_things_is_refused(read, content, message):
    with pytest.raises(TutorError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("file", "message"),
    [("thousands.tsv", "rent: In row 6, 1.100 could"), ("percent.csv", "rate: It mixes percent")],
)
def test_a_doubtful_feature_is_a_fault_of_its_column(file, message):
    (fault,) = read_dataset(CASES / file, None).faults.values()
    assert message in fault


@pytest.mark.parametrize(
    ("content", "numbers"),
    [
        (one_column("0.125 1.100 950"), [0.125, 1.1, 950]),
        (one_column("1.100 2.375"), [1.1, 2.375]),
        (one_column("23.110 24.200 25.370"), [23.11, 24.2, 25.37]),
        (one_column("1.100 " * 60 + "0.100 950"), [1.1] * 60 + [0.1, 950]),
        (one_column("1.100 3"), [1.1, 3]),
        (one_column("12.345 950.5"), [12.345, 950.5]),
        (one_column("1.100 950.0"), [1.1, 950]),
        (one_column("123.456 250"), [123.456, 250]),
        (one_column("7.925 263", "0.5"), [7.925, 263]),
        (one_column("1.000 22.000", "0.500"), [1, 22]),
        (one_column("1,100 2,375 3", "0,5", ";"), [1.1, 2.375, 3]),
        (one_column("950 1,100", "0.5"), [950, 1100]),
        (one_column("950 1.100", "0,5", ";"), [950, 1100]),
        (one_column("950 1.100 1.200.000"), [950, 1100, 1_200_000]),
        (one_column("1.250e-03 950", "0,5", ";"), [0.00125, 950]),
        (one_column("12% 0 0.0 30%"), [12, 0, 0, 30]),
        (one_column("$12 12"), [12, 12]),
    ],
)
def test_a_number_that_means_one_thing_is_read(read, content, numbers):
    assert read(content).table.target.tolist() == numbers


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
@pytest.mark.parametrize("spelling", [None, "%g", "%.3f"], ids=["pandas", "R", "fixed"])
@pytest.mark.parametrize("rows", [3, 200])
def test_measurements_read_as_pandas_reads_them(read, tmp_path, load, spelling, rows):
    frame = load(as_frame=True).data.head(rows).round(3)
    table = read(frame.to_csv(index=False, float_format=spelling), None).table
    np.testing.assert_allclose(table.codes, pd.read_csv(tmp_path / "table.csv"), rtol=1e-12)


def test_a_number_in_a_workbook_is_in_no_doubt(tmp_path):
    frame = pd.DataFrame({"area": ["North, far", "Süd"], "price": [950, 1.125]})
    frame.to_excel(tmp_path / "table.xlsx", index=False)
    assert read_dataset(tmp_path / "table.xlsx", "price").table.target.tolist() == [950, 1.125]


def years_in(dataset):
    return [int(dataset.table.columns[0].text(code)[:4]) for code in dataset.table.codes[:, 0]]


def test_birthdays_lie_in_one_span_which_is_stated():
    dataset = read_dataset(CASES / "birthdays.csv", "y")
    assert years_in(dataset) == [1950, 1958, 1966, 1974, 1985, 1996]
    assert "two-digit years are read as 1950 to 1996" in about_data(Study(data=dataset))["Note"]


@pytest.mark.parametrize("spelling", ["13/03/{}", "3/13/{} 10:30", "13-Mar-{}", "Mar 13, {}"])
@pytest.mark.parametrize(
    "years",
    [[1998, 2000, 2003], [1950, 2005], [*range(1924, 2019)], [2024, 2030, 2035], [2012]],
    ids=lambda years: str(years[0]),
)
def test_two_digit_years_get_their_centuries(read, spelling, years):
    rows = "".join(f"{spelling.format(str(year)[2:])}\t1\n" for year in years)
    assert years_in(read(f"day\tprice\n{rows}")) == years


def test_years_in_full_show_the_century_of_the_others(read):
    assert years_in(read("day,price\n1912-03-13,1\n14/03/15,2\n")) == [1912, 1915]
    assert not read("day,price\n1912-03-13,1\n14/03/1915,2\n").notes


def test_the_rule_of_a_markdown_table_is_no_row(read):
    table = read_dataset(CASES / "markdown.txt", None).table
    assert [column.categories for column in table.columns] == [("u", "w"), ("p", "q")]
    table = read("|kind|price|\n|-|-|\n|a\\|b, c|1|\n|-|-|\n").table
    assert table.columns[0].categories == ("-", "a|b, c")


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_never_read(tmp_path, state):
    path = tmp_path / "table.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"x": [1], "price": [2], "old": [3]}).to_excel(book, sheet_name="Old")
        pd.DataFrame({"x": [4], "price": [5]}).to_excel(book, sheet_name="New")
        book.sheets["Old"].sheet_state, book.book.active = state, 1
    assert read_dataset(path, "price").table.target.tolist() == [5]
    assert read_dataset(path, None).notes == [(None, "Of its 2 sheets (1 hidden), 'New' was read.")]
    with pytest.raises(TutorError, match="no column 'old'"):
        read_dataset(path, "old")


@pytest.mark.parametrize(
    ("words", "classes"),
    [("FEMALE MALE NA", ("FEMALE", "MALE")), ("EU AS NA", ("AS", "EU", "NA"))],
)
def test_na_in_a_target_is_a_class_only_among_codes(read, words, classes):
    rows = (f"{size},{word}" for size, word in zip((5, 9, 2), words.split(), strict=True))
    table = read("\n".join(["size,kind", *rows]), "kind").table
    assert (table.classes, np.isnan(table.target[2])) == (classes, len(classes) == 2)
