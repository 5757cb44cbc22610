"""textsim match, dedupe and duplicates."""

import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from textsim._cli import main
from textsim._ready.pretrained import NEWEST

TICKETS = (
    "id,ticket,score\n007,forgot my pin,1\n8,,2\n9,card has not arrived,3\n10,I like trains,4\n"
)
FAQ = "id;topic;question\na;PIN;How do I reset it?\nb;card;=Where is it?\nc;;\n"


@pytest.fixture
def cli(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(list(arguments))
        output, errors = capsys.readouterr()
        assert stop.value.code == status, errors
        return list(csv.reader(io.StringIO(output))), errors

    Path("tickets.csv").write_text(TICKETS)
    Path("faq.csv").write_text(FAQ)
    return run


JOIN = ("match", "tickets.csv", "faq.csv", "--right-columns", "topic,question")


def test_match_is_a_join(cli):
    (header, *rows), summary = cli(*JOIN, "--threshold", "0.2")
    assert header[:6] == ["id", "ticket", "score", "right_id", "topic", "question"]
    assert header[6:] == ["match_score", "margin", "doubtful"]
    assert [row[:6] for row in rows] == [
        ["007", "forgot my pin", "1", "a", "PIN", "How do I reset it?"],
        ["8", "", "2", "", "", ""],
        ["9", "card has not arrived", "3", "b", "card", "'=Where is it?"],
        ["10", "I like trains", "4", "", "", ""],
    ]
    assert [bool(row[6]) for row in rows] == [True, False, True, False]
    assert "Matched 2 of 4 rows by 'ticket'" in summary
    assert "No text in 1. No match for 1." in summary


def test_match_top_k_and_one_to_one(cli):
    assert [r[0] for r in cli(*JOIN, "--top-k", "2")[0][1:]] == [
        "007",
        "007",
        "8",
        "9",
        "9",
        "10",
        "10",
    ]
    assert [row[3] for row in cli(*JOIN, "--one-to-one")[0][1:]] == ["a", "", "b", ""]


def test_match_plain_lines_gets_a_header(cli):
    Path("a.txt").write_text("Green tea\n")
    assert cli("match", "a.txt", "a.txt")[0] == [
        ["text", "right_text", "score", "margin", "doubtful"],
        ["Green tea", "Green tea", "1.0", "1.0", "False"],
    ]


def test_match_two_sheets_and_parquet_types(cli):
    left = pd.DataFrame({"id": pd.array([1, None], "Int8"), "text": ["red car", "green tea"]})
    right = pd.DataFrame({"price": [2.5, 9000.0], "text": ["tea, green", "a red automobile"]})
    with pd.ExcelWriter("book.xlsx") as book:
        left.to_excel(book, sheet_name="ours", index=False)
        right.to_excel(book, sheet_name="theirs", index=False)
    cli("match", "book.xlsx", "book.xlsx", "--sheet", "ours", "--right-sheet", "2", "-o", "o.xlsx")
    assert pd.read_excel("o.xlsx")["price"].tolist() == [9000, 2.5]
    left.to_parquet("left.parquet")
    right.to_parquet("right.parquet")
    cli("match", "left.parquet", "right.parquet", "--top-k", "2", "-o", "o.parquet")
    joined = pd.read_parquet("o.parquet")
    assert (joined["id"].dtype, joined["price"].tolist()) == ("Int8", [9000, 2.5, 2.5, 9000])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ((*JOIN, "--left-columns", "body"), 1, "--left-columns"),
        (("match", "tickets.csv", "faq.csv", "--right-columns", "9"), 1, "--right-columns"),
        ((*JOIN, "--one-to-one", "--top-k", "2"), 2, "leave --top-k out"),
        ((*JOIN, "--missing", "error"), 1, "tickets.csv, line 3"),
        ((*JOIN, "-o", "faq.csv"), 1, "overwrite"),
        ((*JOIN, "--within", "topic"), 1, "--within"),
        (("dedupe", "faq.csv", "--decisions", "tickets.csv"), 1, "decision"),
        (("dedupe", "faq.csv", "--review", "faq.csv"), 1, "overwrite"),
        (("dedupe", "faq.csv", "--review", "o.csv", "-o", "o.csv"), 2, "two different"),
        (("match", "-", "-"), 2, "Only one"),
        (("dedupe", "faq.csv", "-o", "faq.csv"), 1, "overwrite"),
    ],
)
def test_refusals(cli, arguments, status, message):
    assert message in cli(*arguments, status=status)[1]


def test_a_shipped_model_by_its_own_name(cli):
    newest = NEWEST["paraphrase"]
    assert cli(*JOIN, "--model", newest)[0] == cli(*JOIN, "--model", "paraphrase")[0]


def test_match_uses_every_text_column(cli):
    Path("a.csv").write_text("id,title,first_name,last_name,fee\n1,Dr,Ann,Lee,5\n2,Dr,Ann,Hill,7\n")
    Path("b.csv").write_text(
        "staff_id,name,joined\nS1,Ann Hill,2020-01-02\nS2,Ann Lee,2021-03-04\n"
    )
    (_, *rows), summary = cli("match", "a.csv", "b.csv")
    assert [row[5] for row in rows] == ["S2", "S1"]
    assert "by 'title', 'first_name', 'last_name' to 2 of 2 by 'name'." in summary


def test_dedupe_by_named_columns(cli):
    table = "group,text\na,Light on\nb,\nc,Light off\nd,light on!\ne,\n"
    Path("t.csv").write_text(table)
    rows, summary = cli("dedupe", "t.csv", "--text-columns", "text")
    assert rows == [line.split(",") for line in table.splitlines() if line[0] != "d"]
    assert summary.startswith("Kept 4 of 5 rows, by 'text'. Duplicates: 1.")
    header, *rows = cli("dedupe", "t.csv", "--text-columns", "text", "--groups")[0]
    assert header == ["group", "text", "dedupe_group", "kept"]
    assert [row[2] + row[3][0] for row in rows] == ["1T", "2T", "3T", "1F", "4T"]


@pytest.mark.parametrize(
    "table",
    [
        "title,first_name,last_name,email\nDr,Ann,Lee,a@x.org\nDr,Bo,Lee,b@x.org\nMs,Cy,Ng,c@x.org",
        "sku,description\nA-1,Blue cotton shirt\nA-2,Blue cotton shirt",
        "sku,description\n1,Blue cotton shirt\n2,Blue cotton shirt",
        "date,description,amount\n2024-01-01,Office rent,-950\n2024-02-01,Office rent,-950",
        "date,description,amount\n2024-01-01,Office rent,-950\n2024-01-01,Office rent,950",
        "flat,street\n1,Oak Road\n2,Oak Road\n3,Oak Road",
        "name,address\nAnn Lee,Flat 3 12 Alder Road Leeds\nAnn Lee,Flat 12 3 Alder Road Leeds",
        "id,text\n7,It is down\n3,It is down",
        "link,text\nx.org/aB,It is down\nx.org/Ab,It is down",
        "id,text\n1,\n2,",
    ],
)
def test_dedupe_keeps_rows_that_differ_in_any_column(cli, table):
    Path("t.csv").write_text(table)
    assert cli("dedupe", "t.csv")[0] == [line.split(",") for line in table.splitlines()]


def test_dedupe_drops_rows_that_agree_in_every_column(cli):
    lines = ["Turn the light on,Ann Lee", "turn the light on!,ANN  LEE", "Turn the light on,Bo"]
    lines += ["Turn the light off,Ann Lee", ",Bo", ",Bo"]
    Path("t.csv").write_text(
        "id,text,name\n" + "\n".join(f"{n},{s}" for n, s in enumerate(lines, 1))
    )
    rows, summary = cli("dedupe", "t.csv")
    assert [row[0] for row in rows[1:]] == ["1", "3", "4", "5"]
    assert "by 'text', 'name'. Duplicates: 2." in summary


SITES = """id,name,address,zip,phone
1,Acme,1 Oak Rd,,5550100
2,Acme Dental,1 Oak Road,06001,555-0100
3,Acme Dental,1 Oak Road,06001,5550199
4,=Apex,9 Elm St,,
5,=APEX,9 Elm Street,06002,
"""


def decide(answers, name="pairs.csv"):
    table = pd.read_csv("pairs.csv", dtype=str).assign(decision=answers)[::-1]
    if name.endswith("xlsx"):
        table.to_excel(name, index=False)
    else:
        table.to_csv(name, sep=";", index=False)


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.xlsx"])
def test_dedupe_review_and_decisions(cli, name):
    Path("t.csv").write_text(SITES)
    (_, *rows), summary = cli("dedupe", "t.csv", "--review", "pairs.csv")
    assert [row[:4] for row in rows] == [
        ["1", "Acme Dental", "1 Oak Rd", "06001"],
        ["3", "Acme Dental", "1 Oak Road", "06001"],
        ["4", "'=Apex", "9 Elm St", "06002"],
    ]
    assert "Pairs to review: 1; in pairs.csv." in summary
    listed = pd.read_csv("pairs.csv", dtype=str)
    assert listed["status"].tolist() == ["review", "merged", "merged"]
    assert listed[["phone_1", "phone_2"]].iloc[0].tolist() == ["555-0100", "5550199"]
    assert listed["name_1"][2] == "'=Apex"
    decide([" Yes", None, "N"], name)
    # The decisions outlive a new row at the top.
    Path("t.csv").write_text(SITES.replace("\n", "\n0,Bo,7 Ash Ct,,\n", 1))
    header, *rows = cli("dedupe", "t.csv", "--decisions", name, "--review", "next.csv")[0]
    assert [row[0] for row in rows] == ["0", "1", "4", "5"]
    assert (header[-1], rows[1][-1]) == ("other_values", "phone: 5550199")
    assert cli("dedupe", "t.csv", "--decisions", "next.csv")[0] == [header, *rows]
    assert "holds decisions" in cli("dedupe", "t.csv", "--review", name, status=1)[1]


@pytest.mark.parametrize(
    ("answer", "table", "message"),
    [
        ("perhaps", SITES, "line 4: the decision is 'perhaps'"),
        ("yes", SITES.replace("0199", "0198"), "line 4: the pair"),
    ],
    ids=["answer", "row"],
)
def test_dedupe_refuses_decisions_that_it_cannot_apply(cli, answer, table, message):
    Path("t.csv").write_text(SITES)
    cli("dedupe", "t.csv", "--review", "pairs.csv")
    decide([answer, None, None])
    Path("t.csv").write_text(table)
    assert message in cli("dedupe", "t.csv", "--decisions", "pairs.csv", status=1)[1]


def test_dedupe_fills_parquet_in_its_own_types(cli):
    table = {"name": ["Acme", "Bo", "ACME"], "zip": pd.array([None, 2, 7], "Int8")}
    pd.DataFrame(table).to_parquet("t.parquet")
    cli("dedupe", "t.parquet", "--text-columns", "name", "-o", "o.parquet")
    kept = pd.read_parquet("o.parquet")
    assert (kept["zip"].dtype, kept.to_numpy().tolist()) == ("Int8", [["Acme", 7], ["Bo", 2]])


def test_match_records_within_a_key_and_mark_the_doubtful(cli):
    Path("a.csv").write_text("name,zip,country\nAcme,602,uk\nApex,,fr\nAcme,601,\n")
    right = "FR,602,Acme", "UK,601,Acme", "UK,602,Acme Ltd", "FR,1,Apex SA", "FR,2,Apex Inc"
    Path("b.csv").write_text("\n".join(["land,Zip,Name", *right]))
    options = "--within", "country", "--right-within", "land"
    (_, *rows), summary = cli("match", "a.csv", "b.csv", *options)
    assert [(row[5][:6], row[-1]) for row in rows[::2]] == [("Acme L", "False"), ("", "")]
    assert (rows[1][3], rows[1][-1]) == ("FR", "True")
    assert "by 'name', 'zip'" in summary
    assert "No match for 1. Doubtful: 1." in summary


@pytest.mark.parametrize(
    "content",
    [
        'He said "no", twice\n- milk\n=total\n\'=quoted\n  @ann, hi\n+44 20 7946 0000\n',
        'id\ttext\n7\tHe said "no", twice\n9\t"Go," I said.\n',
    ],
)
def test_dedupe_leaves_the_lines_of_a_text_file_alone(cli, capsys, content):
    Path("t.txt").write_text(content + content.splitlines()[-1])
    cli("dedupe", "t.txt", "-o", "once.txt")
    assert Path("once.txt").read_text() == content
    with pytest.raises(SystemExit):
        main(["dedupe", "once.txt"])
    assert capsys.readouterr().out == content


def test_dedupe_makes_a_formula_text_once(cli):
    Path("0.csv").write_text("name,phone\n=A1,+44 20 7946 0000\n'=B1,'+44 1\nBo,-12.50\n")
    for run in range(2):
        cli("dedupe", f"{run}.csv", "-o", f"{run + 1}.csv")
        written = Path(f"{run + 1}.csv").read_text(encoding="utf-8-sig")
        assert written == "name,phone\n'=A1,+44 20 7946 0000\n'=B1,'+44 1\nBo,-12.50\n"


def test_duplicates_against_a_file_with_other_columns(cli):
    Path("old.csv").write_text("key,subject,body\nx,I forgot my pin,Please help me\n")
    options = "--text-column", "ticket", "--against-column", "subject", "--missing", "keep"
    arguments = "duplicates", "tickets.csv", "--against", "old.csv", *options
    (header, row), summary = cli(*arguments, "--all-columns")
    assert header == ["line1", "line2", "score", "text1", "text2", "id1", "score1", "key2", "body2"]
    assert row[5:] == ["007", "1", "x", "Please help me"]
    assert cli(*arguments)[0] == [header[:5], row[:5]]
    assert summary.startswith("1 of 4 texts have a match of 0.8")
