"""Files as people save them: each is read correctly, or refused with its line and the remedy."""

import bz2
import gzip
import io
import json
import lzma
import re
import sys
import tracemalloc
import warnings
import zipfile
from functools import partial

import openpyxl
import pytest

from textsim._base.limits import MAX_LINE_BYTES, MAX_TEXT_CHARACTERS
from textsim._tables import open_pairs, open_table, open_texts
from textsim.datasets import load_word_benchmark, read_pairs

X = [("The café is open.", "It is open."), ("Dogs bark.", "Cats purr.")]
CSV = "text1,text2,label\nThe café is open.,It is open.,1\nDogs bark.,Cats purr.,0\n"
HEADER, BODY = CSV.split("\n", 1)
GRID = [["text1", "text2", "label"], [*X[0], 1], [*X[1], 0]]
RECORDS = [dict(zip(GRID[0], cells, strict=True)) for cells in GRID[1:]]
XML = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE entailment-corpus SYSTEM "rte.dtd">
<entailment-corpus>
<pair id="1" value="TRUE"><t>The caf&#233; is open.</t><h>It is open.</h></pair>
<pair id="2" value="FALSE">
  <h>Cats purr.</h> <t>Dogs <b>bark</b>.</t>
</pair>
</entailment-corpus>
"""
GUESSES = pytest.mark.filterwarnings("ignore:.*Windows-1252 gives")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for cells in rows:
            page.append(cells)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.fixture
def save(tmp_path):
    def save(content, name="pairs.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


SAME_PAIRS = {
    "utf-8 with a mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-be"),
    "utf-32": CSV.encode("utf-32"),
    "mixed line ends": CSV.replace("\n", "\r", 1).replace("\n", "\r\n", 1).rstrip(),
    "semicolons and decimal commas": CSV.replace(",", ";").replace(";1", ";1,0"),
    "declared separator": "sep=:\n" + CSV.replace(",", ":"),
    "padded": CSV.replace(",", ", ").replace("It is open.", '"It is open."'),
    "comment": "# Pairs, checked\n" + CSV,
    "gzip": gzip.compress(CSV.encode("utf-16")),
    "bzip2": bz2.compress(CSV.encode()),
    "xz of a workbook": lzma.compress(workbook(Data=GRID)),
    "joined with marks": "".join(f"\ufeff{json.dumps(record)}\n" for record in RECORDS),
    "ids under the usual names": "question1,question2,q2_text,q1_text,label\n"
    "17,Q-4,It is open.,The café is open.,1\n9,Q-31,Cats purr.,Dogs bark.,0\n",
    "ids beside the usual names": "q1,q2,text1,text2,label\n"
    "7,4,The café is open.,It is open.,1\n9,3,Dogs bark.,Cats purr.,0\n",
    "note in a workbook with no header": workbook(Data=[[*GRID[1], None, "See me"], GRID[2]]),
    "default names": "0,1,2\n" + BODY,
    "no header": BODY,
    "empty rows": CSV.replace("1\n", "1\n,,\n  \n\n"),
    "trailing separators": CSV.replace("\n", ",,\n"),
    "omitted notes": f"{HEADER},notes\n{BODY}",
    "names in another order": "LABEL|Sentence B|Sentence A\n"
    "yes|It is open.|The café is open.\nFALSE|Cats purr.|Dogs bark.\n",
    "quora": "id,qid1,qid2,question1,question2,is_duplicate\n"
    "0,1,2,The café is open.,It is open.,1.0\n1,3,4,Dogs bark.,Cats purr.,0.0\n",
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json array": json.dumps(RECORDS, indent=2),
    "xml": "\n" + XML,
    "xml in latin-1": XML.replace("UTF-8", "ISO-8859-1").replace("&#233;", "é").encode("latin-1"),
    "xlsx": workbook(Notes=[["Read me"]], Data=[[], *([None, *row] for row in GRID)]),
}


@pytest.mark.parametrize("form", SAME_PAIRS)
def test_every_form_gives_the_same_pairs(save, form):
    pairs, labels = read_pairs(save(SAME_PAIRS[form]))
    assert (pairs, labels.tolist(), labels.dtype.kind) == (X, [1, 0], "i")


FAULTS = {
    "empty": ("\n", "is empty"),
    "only a header": (HEADER, "no pairs"),
    "unquoted separator": (CSV + "Yes, sir.,No.,1\n", "line 4: expected 3 cells but found 4"),
    "broken line": (CSV + "One\nline.,Two.,1\n", "line 4: expected 3 cells but found 1"),
    "unclosed quote": (CSV + '"One.,Two.,1\nA.,B.,0\n', "line 4: .*quoting=False"),
    "stray quotes": (CSV + '"One.,Two.,1\nA.",B.,0\n', "line 4: .*joins lines 4 to 5"),
    "stray quotes and tabs": ('t\th\nA.\t"Go.\nB.\tLeft."\n', "line 2: .*joins lines 2 to 3"),
    "no text": (CSV + "Alone,,1\n", "line 4: there is no text .*'text2'.*--missing skip"),
    "spreadsheet error": (CSV + "#NAME?,B.,1\n", "line 4: there is no text"),
    "no label": (CSV + "A.,B.,n/a\n", "line 4: there is no label"),
    "mistyped label": (CSV + "A.,B.,about 1\n", "line 4: the label 'about 1'"),
    "first label missing": ("Hi,Hello,n/a\n" + BODY, "line 1: there is no label"),
    "header in another order": (CSV + "text2,text1,label\n" + BODY, "line 4: .*another order"),
    "another header": (CSV + "premise,hypothesis,label\n" + BODY, "line 4: a second header"),
    "spilled array": (CSV + "A.,#SPILL!,1\n", "line 4: there is no text"),
    "failed array": (CSV + "A.,B.,#CALC!\n", "line 4: there is no label"),
    "unstored label": (workbook(Data=[GRID[0], [*X[0], "=1+0"]]), "row 2: .*'=1\\+0'.*no stored"),
    "unstored texts": (workbook(Data=[*GRID, ["=A2", "=B2"]]), "row 4: .*no stored result"),
    "ids and unpaired names": ("q1,q2,asked,found\n7,9,A b.,C d.\n", "--text-columns"),
    "last text missing": (CSV + "A lone text.,,\n", "line 4: there is no text"),
    "note inside the table": (CSV + "\nPart two\n" + BODY, "line 5: expected 3 cells"),
    "spare cells": (CSV + "A.,B.,1,forum\n", "line 4: expected 3 .*name the columns"),
    "cut gzip": (gzip.compress(CSV.encode())[:-9], "cut or damaged"),
    "data above the header": (BODY + CSV, "line 3: .*data above.*--no-header"),
    "header or data": ("Hi,Hello\nIt is very late.,Go to bed now.\n", "line 1: .*header=True"),
    "either separator": ("a b.,c d.;e f.\n", "line 1: .*--separator"),
    "one text column": ("text1,comment,label\n" + BODY, "--text-columns"),
    "a name twice": ("text1,text2,label,Label\nA.,B.,1,0\n", "3 and 4 .*--label-column"),
    "two label columns": ("A b.,C d.,1,0\n", "line 1: .*--label-column"),
    "cyrillic": ((HEADER + "\nA.,Привет,1").encode("cp1251"), "line 2: .*--encoding"),
    "mac roman": (CSV.encode("mac_roman"), "line 2: .*--encoding"),
    "two encodings": (CSV.encode() + BODY.encode("cp1252"), "line 4: .*--encoding"),
    "binary": (bytes(range(1, 256)), "not text|--encoding"),
    "old workbook": (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as plain xlsx"),
    "cut workbook": (workbook(Data=GRID)[:-50], "not a readable xlsx"),
    "two sheets": (workbook(Train=GRID, Test=GRID), "'Train', 'Test'.*--sheet"),
    "bad json": (json.dumps(RECORDS[0]) + "\n{", "line 2: invalid JSON"),
    "cut json array": (json.dumps(RECORDS)[:-1], "invalid JSON"),
    "deep json": ('{"text1": ' + "[" * 100_000, "line 1: invalid JSON"),
    "json null": ('{"text1": null, "text2": "B."}', "line 1: there is no text"),
    "json list": ('{"text1": ["A"], "text2": "B."}', "line 1: expected text"),
    "cut xml": (XML[:-30], "invalid XML"),
    "declared entity": ('<!DOCTYPE c [<!ENTITY e "x">]><c/>', "line 1: XML entities"),
    "unknown entity": (XML.replace("&#233;", "&eacute;"), "line 4: .*entity &eacute;"),
    "long text": (CSV + f'A.,"{"b" * MAX_TEXT_CHARACTERS}.",1', "line 4: .*limit is 200,000"),
    "long line": (CSV + "a" * (MAX_LINE_BYTES + 1), "line 4: .*limit of 16 MiB"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_refused_with_its_place_and_remedy(save, fault):
    content, message = FAULTS[fault]
    with pytest.raises(ValueError, match=rf"pairs\.csv.*({message})"):
        read_pairs(save(content))


@pytest.mark.parametrize(
    ("fault", "options", "last_pair"),
    [
        ("stray quotes", {"quoting": False}, ('A."', "B.")),
        ("stray quotes", {"quoting": True}, ("One.,Two.,1\nA.", "B.")),
        ("no text", {"missing": "keep"}, ("Alone", "")),
        ("header or data", {"header": False}, ("It is very late.", "Go to bed now.")),
        ("either separator", {"separator": "semicolon"}, ("a b.,c d.", "e f.")),
        ("one text column", {"text_columns": ["Comment", 1]}, X[1][::-1]),
        ("one text column", {"text_columns": "1,2"}, X[1]),
        ("two label columns", {"label_column": 4}, ("A b.", "C d.")),
        ("cyrillic", {"encoding": "cp1251"}, ("A.", "Привет")),
        ("two sheets", {"sheet": "test"}, X[1]),
        ("two sheets", {"sheet": 2}, X[1]),
    ],
)
def test_the_named_option_settles_it(save, fault, options, last_pair):
    assert read_pairs(save(FAULTS[fault][0]), **options)[0][-1] == last_pair


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text_columns": ["text1"]}, "must name two columns"),
        ({"text_columns": [0, 1]}, "no column 0.*counted from 1"),
        ({"text_columns": [1, 1]}, "chosen twice"),
        ({"label_column": "verdict"}, "no column 'verdict'.*'text1', 'text2', 'label'"),
        ({"separator": "::"}, "one character"),
        ({"encoding": "zlib"}, "'zlib' is unknown"),
        ({"missing": "drop"}, "Unknown missing 'drop'; use one of"),
    ],
)
def test_wrong_option_is_explained(save, options, message):
    with pytest.raises(ValueError, match=message):
        read_pairs(save(CSV), **options)


@pytest.mark.parametrize("plain_rows", [0, 1500])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('A "b".\t"Go.\nB.\tHe left."\n', [('A "b".', '"Go.'), ("B.", 'He left."')]),
        ('A.\t"Go.\nB.\tStay.\n', [("A.", '"Go.'), ("B.", "Stay.")]),
        ('"Go."\tHe said "go".\n', [('"Go."', 'He said "go".')]),
        ('"Go," I said.\tNo.\n', [('"Go," I said.', "No.")]),
        ('"Go.\nNow."\t"A ""b"""\n', [("Go.\nNow.", 'A "b"')]),
    ],
)
def test_tab_files_may_have_bare_quotes_or_quoted_cells(save, plain_rows, lines, expected):
    path = save("text1\ttext2\n" + "A.\tB.\n" * plain_rows + lines)
    assert read_pairs(path)[0][plain_rows:] == expected


def merged(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows)))
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


LEFT_OUT = {
    "titles": ("Pairs, checked\nExported;today\n\n" + CSV, "2 rows above .*lines 1, 2: 'Pairs'"),
    "title above unfamiliar names": ("My pairs,,\nasked,found,verdict\n" + BODY, "1 row above"),
    "totals in the texts": (CSV + "Total,4,2\n", "1 row of totals .line 4: 'Total'"),
    "named totals": (CSV + "Total pairs,4,2\nBilling Total,2,1\n", "2 rows of totals"),
    "short totals": (CSV + "Grand total:,50%\n", "1 row of totals"),
    "subtotals": (CSV.replace("1\n", "1\n,Subtotal,1\n"), "1 row of totals .line 3"),
    "totals in a workbook": (workbook(Data=[*GRID, ["Average", None, 0.5]]), "totals .row 4"),
    "bare sum": (CSV + ",,1\n", "1 row below the table .line 4"),
    "joined": ("\ufeff" + CSV.replace("1\n", f"1\n\ufeff{HEADER}\n"), "repeating .*line 3"),
    "notes": (CSV + "Checked by Ann\n\nMay, 2024\n", "2 rows below .*lines 4, 6: 'Checked"),
    "note set apart": (workbook(Data=[*GRID, [], ["Ask Ann."]]), "below the table .row 5"),
    "source": (CSV + "Source: a survey,,\n", "1 row below"),
    "caption": (workbook(Data=[*GRID, [], ["Checked by:", "Ann"]]), "1 row below"),
    "note beside": (CSV.replace("1\n", "1,,Ask Ann\n"), "cells beyond .*line 2: 'Ask Ann'"),
    "note at the corner": (workbook(Data=[*GRID, [None] * 4 + ["Ask Ann"]]), "below .*row 4"),
    "header of two rows": (
        merged([GRID[0], [None, None, "label"], *GRID[1:]], "A1:A2", "B1:B2"),
        "repeating",
    ),
}


@pytest.mark.parametrize("form", LEFT_OUT)
def test_what_is_no_data_is_left_out_and_named(save, form):
    content, message = LEFT_OUT[form]
    with pytest.warns(UserWarning, match=f"left out .*{message}"):
        pairs, labels = read_pairs(save(content))
    assert (pairs, labels.tolist()) == (X, [1, 0])


def test_late_note_beside_a_sheet(save):
    rows = [GRID[0], *[GRID[1]] * 300, [*GRID[2], "Ask Ann"]]
    with pytest.warns(UserWarning, match="cells beyond .*row 302: 'Ask Ann'"):
        assert read_pairs(save(workbook(Data=rows)))[0][-2:] == X


def test_notes_below_ratings_and_texts(save):
    with pytest.warns(UserWarning, match="1 row below the table .line 4"):
        assert (
            len(load_word_benchmark(save("cat dog 7\nsun moon 5\n\nrated by four people\n")).pairs)
            == 2
        )
    path = save("id,text\n1,It is down.\nTotal,1\n\nExported by Ann,\n")
    with pytest.warns(UserWarning, match="2 rows below"), open_texts(path) as texts:
        assert [row.text for row in texts] == ["It is down."]


def test_code_fence_is_no_row_of_texts(save):
    path = save("```csv\nid,text\n1,It is down.\n```\n")
    with pytest.warns(UserWarning, match="```"), open_texts(path, missing="keep") as texts:
        assert [row.text for row in texts] == ["It is down."]


def test_lone_name_is_not_taken_silently(save):
    path = save("Wrong name\nWhere is my parcel\n")
    with pytest.warns(UserWarning, match="looks like a header"), open_texts(path) as texts:
        assert [row.text for row in texts] == ["Where is my parcel"]


def test_words_of_totals_can_be_data(save):
    ratings = load_word_benchmark(save("total,sum,9\nmean,average,8\n"))
    assert ratings.pairs == [("total", "sum"), ("mean", "average")]
    with open_texts(save("text,count\nsum,4\nThe end.,\n\nTotal failure,1\n")) as texts:
        assert [row.text for row in texts] == ["sum", "The end.", "Total failure"]


@pytest.mark.parametrize("spare_first", [True, False])
def test_spare_cells_are_passed_over_once_the_columns_are_named(save, spare_first):
    lines = ["news\t1\tA b.\tC d.\n"] * 2
    lines.insert(0 if spare_first else 2, "forum\t0\tA b.\tC d.\tsite\tlicence\n")
    with pytest.warns(UserWarning, match="cells beyond the last column in 1 row .*'site'"):
        pairs, _ = read_pairs(save("".join(lines)), text_columns=[3, 4], label_column=2)
    assert pairs == [("A b.", "C d.")] * 3
    with pytest.raises(ValueError, match="line 4: expected 3 cells"):
        read_pairs(save(CSV + "Yes, sir.,No.,1\n"), text_columns=[1, 2])


SENTENCES = [(f"The shop shuts at {hour}.", f"It is open until {hour}.") for hour in (5, 6, 7)]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Original,Rewritten", "{},{}"),
        ("Original,Rewritten,Notes", "{},{},Checked by Ann today."),
        ("Original,Rewritten,,Checked by Ann today.", "{},{},,"),
        ("ticket_id,Customer query,category,agent_note", "T-{},{},billing,{}"),
    ],
)
def test_unfamiliar_header_above_sentences(save, header, row):
    lines = [row.replace("T-{}", f"T-{n}").format(*pair) for n, pair in enumerate(SENTENCES)]
    assert read_pairs(save("\n".join([header, *lines]))) == (SENTENCES, None)


@pytest.mark.parametrize("header", ["Vorher,Nachher", "The customer's query,Our own answer"])
def test_likely_header_is_not_taken_silently(save, header):
    path = save("\n".join([header, *map(",".join, SENTENCES)]))
    with pytest.warns(UserWarning, match="looks like a header; header=False.*line 1"):
        assert read_pairs(path)[0] == SENTENCES
    assert len(read_pairs(path, header=False)[0]) == 4


def test_codes_are_texts_where_nothing_else_is(save):
    assert read_pairs(save("text1,text2,note\nAB12,AB-12,the same\n"))[0] == [("AB12", "AB-12")]


@pytest.mark.parametrize("block", [7, 2**20])
def test_merged_cell_belongs_to_each_of_its_rows(save, monkeypatch, block):
    monkeypatch.setattr("textsim._tables.excel._BLOCK_BYTES", block)
    rows = [GRID[0], ["A.", "B.", 1], [None, "C."], [None, "D.", 0], ["E.", "F.", 0]]
    pairs, labels = read_pairs(save(merged(rows, "A2:A4", "C2:C3")))
    assert pairs == [("A.", "B."), ("A.", "C."), ("A.", "D."), ("E.", "F.")]
    assert labels.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize(("result", "recalculates"), [(0, False), (1, True), (0, True)])
def test_stored_result_counts_unless_it_is_a_placeholder(save, result, recalculates):
    source = zipfile.ZipFile(io.BytesIO(workbook(Data=[GRID[0], [*X[0], "=D2"]])))
    with source, zipfile.ZipFile(path := save(b""), "w") as target:
        for name in source.namelist():
            part = re.sub(rb"<v ?/>|<v></v>", b"<v>%d</v>" % result, source.read(name))
            target.writestr(name, part.replace(b'OnLoad="1"', b'OnLoad="%d"' % recalculates))
    if recalculates and not result:
        with pytest.raises(ValueError, match="no stored result"):
            read_pairs(path)
    else:
        assert read_pairs(path)[1].tolist() == [result]


def test_cell_may_be_longer_than_the_csv_module_allows(save):
    text = "a, " * 60_000 + "end"
    assert read_pairs(save(f'{HEADER}\nA.,"{text}",1\n'))[0] == [("A.", text)]


def test_compressed_file_keeps_its_inner_extension_and_has_a_limit(save, monkeypatch):
    path = save(gzip.compress(b'Text\n"Yes, sir."\n'), "a.csv.gz")
    with open_texts(path) as texts:
        assert [row.text for row in texts] == ["Yes, sir."]
    monkeypatch.setattr("textsim._tables.table.MAX_UNPACKED_BYTES", 5)
    with pytest.raises(ValueError, match="unpacked, it is over the limit"):
        read_pairs(path)


def test_na_and_null_stay_text(save):
    assert read_pairs(save("text1,text2\nNA,null\nNone,007\n")) == (
        [("NA", "null"), ("None", "007")],
        None,
    )


def test_label_column_left_blank_means_no_labels(save):
    blank = HEADER + "\n" + "A.,B.,\n" * 300
    assert read_pairs(save(blank))[1] is None
    with pytest.raises(ValueError, match=r"line 2: there is no label.*--missing skip"):
        read_pairs(save(blank + "A.,B.,1"))
    with pytest.warns(UserWarning, match="left out 300 rows"):
        assert read_pairs(save(blank + "A.,B.,1"), missing="skip")[1].tolist() == [1]


def test_comma_that_may_mark_thousands_is_refused_in_rated_pairs(save):
    with pytest.raises(ValueError, match=r"line 3: .*decimals or thousands"):
        read_pairs(save("text1;text2;score\nA.;B.;7.5\nC.;D.;1,250\n"))


def test_pairs_may_share_a_line(save):
    assert read_pairs(save(XML.replace("\n", "")))[0] == X


def test_each_label_gets_one_spelling(save):
    content = HEADER + "\nA.,B.,Same\nA.,B.,other\nA.,B., SAME\n"
    assert read_pairs(save(content))[1].tolist() == ["Same", "other", "Same"]


def test_rows_left_out_are_counted_aloud(save):
    with pytest.warns(UserWarning, match=r"left out 2 rows .*lines 4, 5"):
        assert read_pairs(save(CSV + "A.,,1\nA.,B.,\n"), missing="skip")[0] == X
    snli = save("gold_label\tsentence1\tsentence2\tlabel1\n-\tA.\tB.\tx\nneutral\tC.\tD.\tx\n")
    with pytest.warns(UserWarning, match=r"left out 1 row .*line 2"):
        assert read_pairs(snli)[1].tolist() == ["neutral"]
    with open_pairs(snli) as pairs:
        assert [pair.first for pair in pairs] == ["A.", "C."]


def test_late_json_key_is_reported(save):
    lines = [RECORDS[0]] * 1000 + [RECORDS[0] | {"note": 1}]
    with pytest.warns(UserWarning, match="left out keys .*line 1001: 'note'"):
        assert len(read_pairs(save("\n".join(map(json.dumps, lines))))[0]) == 1001


def cells_in(path):
    with open_table(path, content="texts") as table:
        return [table.columns, *(row.cells for row in table)]


WESTERN = [
    *("The café is open", "Zoë Müller", "São João não é longe", "¿Qué señal?", "It’s “fine” – €5"),
    *("The fee is £5", "Søren Ågård", "Þórður Guðmundsson", "Où est la crème brûlée", "voilà"),
    *("naïve résumé", "Straße größer", "20°C ½ price ©", "perché così è più", "5 m² or 3 m³"),
    *("María Peña and Søren Côté", "1ª Nº 5", "ÉCOLE"),
    *("Ève à Liège", "caffè", "cioè", "Niccolò", "memòria", "València", "sœur", "août", "crêpe"),
    *("você", "irmã", "manhã", "España", "Bjørn", "Færøerne", "lunedì", "Molière", "sûr"),
]
EASTERN = {
    "cp1250": [
        *("Łukasz Wałęsa", "Zażółć gęślą jaźń", "Gdzie jest moja przesyłka?", "Jiří Dvořák"),
        *("Příliš žluťoučký kůň", "Děkuji", "Đakovo Kovačević", "Petrović", "Hrůza", "Bucureşti"),
        *("Az első", "Bacău"),
    ],
    "cp1254": ["Yarın açık mı", "Çağrı Öztürk", "Kartım çalışmıyor"],
}


@pytest.mark.parametrize("text", WESTERN)
def test_short_western_file(save, text):
    with pytest.warns(UserWarning, match="Windows-1252 gives .*--encoding"):
        assert cells_in(save(f"id,text\n7,{text}\n".encode("cp1252")))[1] == ["7", text]


@pytest.mark.parametrize(("page", "text"), [(p, t) for p in EASTERN for t in EASTERN[p]])
def test_eastern_spelling_asks_for_the_encoding(save, page, text):
    path = save(f"text1,text2\nA.,{text}\n".encode(page))
    with pytest.raises(ValueError, match=r"not UTF-8.*--encoding"):
        read_pairs(path)
    assert read_pairs(path, encoding=page)[0] == [("A.", text)]


@pytest.mark.parametrize("page", ["cp1250", "cp1251", "cp1254", "cp1257", "cp850", "mac_roman"])
def test_no_letter_of_another_code_page_is_misread_in_silence(page):
    for letter in filter(str.isalpha, bytes(range(128, 256)).decode(page, "ignore")):
        content = f"id,text\n7,a{letter}\n".encode(page)
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                cells_in(io.BytesIO(content))
            except ValueError as error:
                warnings.warn(str(error), stacklevel=1)
        assert ["--encoding" in str(own.message) for own in caught] == [True], letter


def test_eastern_letters_among_shared_ones_ask_for_the_encoding(save):
    words = [f"kér{'d' * count}és" for count in range(1, 20)]
    with pytest.raises(ValueError, match=r"gives 'elsõ'.*--encoding"):
        cells_in(save("\n".join(["text", *words, "első"]).encode("cp1250")))


def test_one_odd_word_does_not_refuse_a_western_file(save):
    with pytest.warns(UserWarning, match="gives 'Marìa', 'café', 'Zoë'"):
        rows = cells_in(save("\n".join(["text", "Marìa", *WESTERN]).encode("cp1252")))
    assert rows[1] == ["Marìa"]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        *(("cp1251", "Где моя посылка?"), ("cp1253", "Καλημέρα κόσμε"), ("gbk", "我的包裹在哪里")),
        *(("cp932", "荷物はどこですか"), ("cp850", "The café"), ("mac_roman", "Zoë Müller, café")),
    ],
)
def test_other_encodings_are_asked_for(save, page, text):
    with pytest.raises(ValueError, match=r"line 2: .*--encoding"):
        cells_in(save(f"id;text\n7;{text}\n".encode(page)))


def test_first_accent_may_come_late(save):
    content = "text\n" + f"{'a ' * 500}\n" * 1100 + "café\n"
    with pytest.warns(UserWarning, match="gives 'café'"):
        assert cells_in(save(content.encode("cp1252")))[-1] == ["café"]


@GUESSES
def test_late_sign_of_another_code_page_is_not_passed_over(save):
    start = ("text\ncafé\n" + f"{'a ' * 500}\n" * 300).encode("cp1252")
    with pytest.raises(ValueError, match=r"line 303: .*--encoding"):
        cells_in(save(start + "café\n".encode("mac_roman")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@GUESSES
def test_lines_do_not_depend_on_where_a_block_ends(save, monkeypatch, encoding):
    path = save('id,text\r\n1,"café\r\ncrème"\r2,thé\r\n\r\n3,end'.encode(encoding))
    for size in range(1, 30):
        monkeypatch.setattr("textsim._tables.decode._BLOCK_CHARACTERS", size)
        with open_table(path, content="texts") as table:
            assert list(table) == [
                (2, ["1", "café\r\ncrème"]),
                (4, ["2", "thé"]),
                (6, ["3", "end"]),
            ]


@pytest.mark.parametrize(
    "table",
    [
        "name,email\nAnn Lee,ann@example.org\nBo Chan,bo@example.org",
        "name,phone\nAnn Lee,+44 20 7946 0000\nBo Chan,020 7946 0001",
        "Kunde,Telefon\nAnn Lee,+44 20 7946 0000\nBo Chan,020 7946 0001",
        "name,city\nAnn Lee,Leeds\nBo Chan,York",
        "name,channel,phone\nAnn,email,0123\nBo,phone,0456",
        "name\nAnn Lee\nBo Chan",
    ],
)
def test_header_of_records(save, table):
    assert cells_in(save(table)) == [line.split(",") for line in table.splitlines()]


def test_header_of_records_in_a_file_of_any_name(save):
    assert cells_in(save("name,email\nAnn,a@x.org\n", "a.txt"))[0] == ["name", "email"]


def test_records_without_a_header(save):
    assert len(cells_in(save("Ann Lee,ann@example.org\nBo Chan,bo@example.org"))) == 3


@pytest.mark.parametrize("name", ["text", "Comment"])
@pytest.mark.parametrize("texts", [["Yes, sir", "No, sir"], ["Pay 1,000 now", "It broke", "Oh no"]])
def test_one_column_with_a_title_and_bare_commas(save, name, texts):
    expected = [[cell] for cell in (name, *texts)]
    assert cells_in(save("\n".join([name, *texts]))) == expected
    with pytest.warns(UserWarning, match="1 row above the header"):
        assert cells_in(save("\n".join(["Survey of May", name, *texts]))) == expected


def test_list_of_words_loses_none(save):
    assert len(cells_in(save("apple\nquestion\npear\nplum\n"))) == 5


def test_row_may_lack_its_last_empty_cells(save):
    assert cells_in(save("name,email\nAnn\nBo\nCy\n"))[:2] == [["name", "email"], ["Ann", ""]]
    rows = cells_in(save("name,email\nAnn\nBo Chan,bo@example.org\nCy\n"))
    assert rows[1:] == [["Ann", ""], ["Bo Chan", "bo@example.org"], ["Cy", ""]]
    assert cells_in(save("id,text,tag,note\n1,It broke\n2,Late,a,b\n"))[1] == [
        "1",
        "It broke",
        "",
        "",
    ]


def test_escaped_carriage_return_in_a_workbook(save):
    rows = cells_in(save(workbook(Data=[["text"], ["a_x000D_\nb"], ["c_x000d_\nd"]])))
    assert rows[1:] == [["a\r\nb"], ["c\r\nd"]]


def test_workbook_is_checked_before_it_is_unpacked(save, monkeypatch):
    source = zipfile.ZipFile(io.BytesIO(workbook(Data=GRID)))
    with source, zipfile.ZipFile(path := save(b""), "w") as target:
        for name in source.namelist():
            entity = b'<!DOCTYPE worksheet [<!ENTITY e "x">]><worksheet'
            target.writestr(name, source.read(name).replace(b"<worksheet", entity))
    with pytest.raises(ValueError, match=r"not a readable xlsx.*Entities"):
        read_pairs(path)
    monkeypatch.setattr("textsim._tables.table.MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ValueError, match="unpacked, it is over the limit"):
        read_pairs(path)


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("pack", [bytes, partial(gzip.compress, compresslevel=0)])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@GUESSES
def test_rows_come_before_a_pipe_has_ended(pack, encoding):
    pipe = Pipe(content := pack((HEADER + f"\ncafé,{'b' * 500},1" * 8000).encode(encoding)))
    with open_pairs(pipe) as pairs:
        assert next(iter(pairs)).first == "café"
        assert pipe.tell() < len(content) / 2
    assert not pipe.closed


@pytest.mark.parametrize("form", ["utf-16", "json lines", "xlsx", "gzip", "xz of a workbook"])
def test_standard_input_need_not_be_seekable(monkeypatch, form):
    content = SAME_PAIRS[form]
    pipe = Pipe(content.encode() if isinstance(content, str) else content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
    assert read_pairs("-")[0] == X


def test_memory_does_not_grow_with_the_file(save):
    path = save(HEADER + "\n" + f'"{"a" * 500}",{"b" * 500},1\n' * 20_000)
    tracemalloc.start()
    try:
        with open_table(path) as table:
            assert sum(1 for _ in table) == 20_000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", 'Yes, sir.\n\n"No, sir."\n', ["Yes, sir.", '"No, sir."']),
        ("a.txt", "[music] Hello\nQuestion\n", ["[music] Hello", "Question"]),
        ("a.txt", "Next, question\nYes, sir\n", ["Next, question", "Yes, sir"]),
        ("a.txt", "id,text\n1,Hello\n", ["Hello"]),
        ("a.txt", "7\tHello there\n9\tGood day\n", ["Hello there", "Good day"]),
        ("a.csv", 'Text\n"Yes, sir."\nNo.\n', ["Yes, sir.", "No."]),
        ("a.csv", "How do I pay?,question\nIt broke.,fault\n", ["How do I pay?", "It broke."]),
        ("a.csv", "question,question_text\nQ17,It is down\n", ["It is down"]),
        ("a.csv", "Customer query,agent_note\nIt is down,I rang her\n", ["It is down"]),
        ("a.csv", "ticket,team,problem\n17,web,It is down\n", ["It is down"]),
    ],
)
def test_single_texts(save, name, content, expected):
    with open_texts(save(content, name)) as texts:
        assert [row.text for row in texts] == expected


def test_codes_beside_other_prose_need_a_choice(save):
    with pytest.raises(ValueError, match="--text-column"), open_texts(save("text,by\nA1,Ann Lee")):
        pass


def test_two_columns_of_texts_need_a_choice(save):
    with pytest.raises(ValueError, match="--text-column"), open_texts(save(CSV)):
        pass
    with open_texts(save(CSV), columns=["text2"]) as texts:
        assert [(row.line, row.text) for row in texts] == [(2, X[0][1]), (3, X[1][1])]


@pytest.mark.parametrize("source", ["evidence", "Context"])
def test_a_claim_comes_second_wherever_its_column_stands(tmp_path, source):
    path = tmp_path / "claims.csv"
    path.write_text(f"claim,{source},label\nIt is wet,It rains all day,1\n")
    assert read_pairs(path)[0] == [("It rains all day", "It is wet")]
