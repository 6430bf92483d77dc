import random

import pytest

from coder.coding.descriptives.table_means import table_means
from coder.coding.scan import scan
from coder.papers.paper import Box, Table, TableCell
from tests.typeset import typeset


def table(caption, *lines, note="", sideways=False):
    """Cells are parted by |. They are centred in columns, and a cell of > widens the one before it."""
    rows = []
    for number, line in enumerate(lines):
        texts, row = line.split("|"), []
        for index, text in enumerate(texts):
            if text.strip() in ("", ">"):
                continue
            span = 1 + next(
                (more for more, other in enumerate(texts[index + 1 :]) if other != ">"), len(texts) - index - 1
            )
            width = 4 * len(text.strip())
            left = 4 * (len(text) - len(text.lstrip())) if index == 0 else 80 * index + 40 * span - width / 2
            across, down = (left, left + width), (12 * number, 12 * number + 9)
            box = (
                Box(1, down[0], 800 - across[1], down[1], 800 - across[0])
                if sideways
                else Box(1, across[0], down[0], across[1], down[1])
            )
            row.append(TableCell(text.strip(), box))
        rows.append(tuple(row))
    return Table(1, caption, note, tuple(rows))


def read(*arguments, **options):
    return [str(mean) for mean in table_means(table(*arguments, **options))]


@pytest.mark.parametrize("sideways", [False, True])
def test_columns_under_spanning_heads(sideways):
    lines = ["|Tea|>|Coffee|>|", "Measure|M|SD|M|SD|t(38)", "Calm|4.1|1.2|3.0|0.9|3.28"]
    assert read("Table 1", *lines, sideways=sideways) == [
        "Calm, Tea: M = 4.1, SD = 1.2",
        "Calm, Coffee: M = 3.0, SD = 0.9",
    ]


def test_means_and_sds_in_separate_blocks_of_columns():
    lines = ["|Mean|>|SD|>", "Measure|Tea|Coffee|Tea|Coffee", "Calm|4.1|3.0|1.2|0.9"]
    assert read("Table 1", *lines) == ["Calm, Tea: M = 4.1, SD = 1.2", "Calm, Coffee: M = 3.0, SD = 0.9"]


def test_statistics_in_rows_under_sections():
    lines = [
        "Measure|Tea|Coffee",
        "Calm",
        "  M|4.1|3.0",
        "  SE|0.2|0.3",
        "  n|20|21",
        "Joy",
        "  M|2.2|2.5",
        "  SE|0.1|0.4",
    ]
    assert read("Table 1", *lines) == [
        "Calm, Tea: M = 4.1, SE = 0.2, n = 20",
        "Calm, Coffee: M = 3.0, SE = 0.3, n = 21",
        "Joy, Tea: M = 2.2, SE = 0.1",
        "Joy, Coffee: M = 2.5, SE = 0.4",
    ]


def test_blank_labels_are_carried_down_and_n_serves_its_row():
    lines = ["Age|Drink|N|M|SD|95% CI", "Young|Tea|20|4.10|1.2|[3.5, 4.7]", "|Coffee|22|3.00|0.9|[2.6, 3.4]"]
    assert read("Table 1", *lines) == [
        "Young, Tea: M = 4.10, SD = 1.2, n = 20, 95% CI [3.5, 4.7]",
        "Young, Coffee: M = 3.00, SD = 0.9, n = 22, 95% CI [2.6, 3.4]",
    ]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Standard deviations are in parentheses.", "M = 4.1, SD = 1.2"),
        ("SD = social distance. Standard errors are in parentheses.", "M = 4.1, SE = 1.2"),
        ("Error rates are in parentheses.", "M = 4.1"),
        ("", "M = 4.1 ± 1.2"),
    ],
)
def test_the_note_says_what_brackets_hold(note, expected):
    for lines in (["Calm|4.1a (1.2)"], ["Calm|4.1", "|(1.2)"]):
        assert read("Table 1. Mean ratings", "Measure|Tea", *lines, note=note) == [f"Calm, Tea: {expected}"]


def test_numbers_can_name_rows_and_columns():
    assert read("Table 1", "Experiment|Drink|M|SD", "    2A|Tea|4.1|1.2") == ["2A, Tea: M = 4.1, SD = 1.2"]
    lines = ["|Delay|>", "Set size|100|400", "2|1.5 ± 0.2|1.7 ± 0.3"]
    assert read("Table 1. Mean ± SD", *lines) == ["2, 100: M = 1.5, SD = 0.2", "2, 400: M = 1.7, SD = 0.3"]


def test_other_tables_hold_no_means():
    assert read("Table 1. Regression", "Term|b|SE|p", "Age|0.20|0.05|.01") == []
    assert read("Table 1", "Term|Estimate (SE)|95% CI", "Group mean|0.20 (0.05)|[0.1, 0.3]") == []
    assert read("Table 1. Sample", "Sex|Tea|Coffee", "Women|12 (60%)|9 (45%)", note="Ages are means (SD).") == []


def test_a_typeset_table(tmp_path):
    source = """
    #lorem(80)
    = Results
    #lorem(60)
    #figure(caption: [Mean calm by drink], kind: table, table(columns: 4, stroke: none, column-gutter: 2em,
      table.hline(), [Drink], [_n_], [_M_], [_SD_], table.hline(),
      [Tea], [28], [5.19], [1.20], [Coffee], [20], [4.35], [0.99], table.hline()))
    #lorem(60)"""
    source = "#show figure.where(kind: table): set figure.caption(position: top)" + source
    tea, coffee = scan(typeset(tmp_path / "paper.pdf", source)).descriptives
    assert (tea.group, tea.mean, tea.sd, tea.n, tea.where) == ("Tea", 5.19, 1.2, 28, "table")
    assert (tea.grim.verdict, coffee.grim.verdict) == ("mismatch", "consistent")


def test_any_table_gives_only_means_that_stand_in_it():
    chance = random.Random(5)
    cells = ["M", "SD", "SE", "n", "95% CI", "Tea", "tea", "", ">", "4.1", "12", "(0.2)", "3.0 (1.1)", "2 ± 1",
             "[1, 5]", "—", "M (SD)", "±", "(n = 9)", "Study 2"]  # fmt: skip
    found = 0
    for _ in range(1500):
        lines = ["|".join(chance.choices(cells, k=chance.randint(1, 5))) for _ in range(chance.randint(0, 6))]
        for mean in table_means(table("Table 1. Means", *lines)):
            assert mean.mean in (4.1, 12, 3, 2)
            found += 1
    assert found > 100


def typeset_means(tmp_path, caption, lines, note="", align="left"):
    """Cells are parted by |, and a backslash breaks a cell's line."""
    cells = ", ".join(f"[{cell}]" for line in lines for cell in line.split("|"))
    source = f"""#show figure.where(kind: table): set figure.caption(position: top)
    #set par(justify: true)
    #lorem(120)
    #figure(caption: [{caption}], kind: table, [
      #table(columns: {lines[0].count("|") + 1}, stroke: none, column-gutter: 1em, inset: 3pt, align: {align}, {cells})
      #align(left, text(9pt)[{note}])])
    #lorem(120)"""
    return [str(mean) for mean in scan(typeset(tmp_path / "paper.pdf", source)).descriptives]


@pytest.mark.parametrize("align", ["left + top", "left + horizon"])
@pytest.mark.parametrize("label", ["Calm at night", r"Calm \ at night"])
@pytest.mark.parametrize(
    "cell", ["{} ({})", r"{} \ ({})", r"{} ± \ {}", r"{} \ ± {}", r"M = {} \ SD = {}", "M = {} (SD = {})"]
)
def test_cells_and_labels_that_wrap(tmp_path, align, label, cell):
    lines = [
        "Measure|Tea|Coffee",
        f"{label}|{cell.format(4.1, 1.2)}|{cell.format(3.3, 0.9)}",
        f"Joy|{cell.format(2.2, 0.4)}|{cell.format(2.5, 0.6)}",
    ]
    assert typeset_means(tmp_path, "Means and standard deviations", lines, align=align) == [
        "Calm at night, Tea: M = 4.1, SD = 1.2",
        "Calm at night, Coffee: M = 3.3, SD = 0.9",
        "Joy, Tea: M = 2.2, SD = 0.4",
        "Joy, Coffee: M = 2.5, SD = 0.6",
    ]


@pytest.mark.parametrize(
    ("caption", "lines", "note", "expected"),
    [
        ("Sample", ["Measure|Tea", "Age (M, SD)|34.1 (9.2)"], "", ["Age, Tea: M = 34.1, SD = 9.2"]),
        ("Sample", ["Measure|n|%", "Women|12|60.0", "Age (M and SD)|34.1|9.2"], "", []),
        ("Calm", ["Drink|Ms|SDs", "Tea|4.1|1.2"], "", ["Tea: M = 4.1, SD = 1.2"]),
        ("Calm", ["Drink|Mean|Std. Deviation", "Tea|4.1|1.2"], "", ["Tea: M = 4.1, SD = 1.2"]),
        ("Hits", ["Cue|Tea", "Red|61 (3)"], "Note. Standard errors in brackets.", ["Red, Tea: M = 61, SE = 3"]),
        ("Hits", ["Cue|Tea|p", "Red|6.1 (0.3)|.04"], "", ["Red, Tea: M = 6.1 ± 0.3"]),
        ("Hits", ["Term|Tea|p", "Intercept|6.1 (0.3)|.04"], "", []),
        ("Means (SD)", ["Cue|Nap (min)", "Red|6.1 (0.3)"], "", ["Red, Nap (min): M = 6.1, SD = 0.3"]),
        ("Accuracy by drink", ["Cue|Tea|Gain: d", "Red|.81|.2"], "", ["Red, Tea: M = 0.81"]),
        (
            "ReportedMean statistics and correlations",
            ["Variable|1|2|3", r"1\. Calm|—||", r"2\. Joy|.31|—|", r"3\. Awe|.20|.11|—", "M|4.1|3.3|2.2"],
            "",
            ["Calm: M = 4.1", "Joy: M = 3.3", "Awe: M = 2.2"],
        ),
    ],
)
def test_how_a_table_says_that_it_holds_means(tmp_path, caption, lines, note, expected):
    assert typeset_means(tmp_path, caption, lines, note) == expected


def test_numbers_under_a_spanning_head_are_no_means():
    lines = ["|Load|>|>", "Trial type|2|4|8", "Same|512|530|550"]
    assert read("Table 1. Mean times", *lines) == ["Same, 2: M = 512", "Same, 4: M = 530", "Same, 8: M = 550"]


def test_a_block_of_errors_goes_with_the_block_before_it():
    lines = ["|RT|>|SE|>", "Cue|Tea|Coffee|Tea|Coffee", "Red|512|530|11|12"]
    assert read("Table 1. Mean times", *lines) == [
        "Red, Tea: M = 512, SE = 11",
        "Red, Coffee: M = 530, SE = 12",
    ]


def test_mean_squares_are_no_means(tmp_path):
    assert typeset_means(tmp_path, "Calm", [r"Source|df|Mean \ Square|F", "Drink|1|0.52|3.1"]) == []


def test_ranges_among_the_labels_make_no_column():
    lines = ["Measure|Tea", "Sample", "    Age|29.9 (6.8)", "    Sleep|7.1 (0.8)", "    $10K|18%"]
    assert read("Table 1. Means (SD)", *lines)[0] == "Sample, Age, Tea: M = 29.9, SD = 6.8"


def test_a_row_of_sds_does_not_make_loadings_means():
    assert read("Table 1. Loadings", "Item|PC1|PC2", "Calm|0.47|0.12", "Standard deviation|4.68|2.42") == []
