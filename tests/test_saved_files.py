"""CSV, JSON and XML as people save them, hostile ones, and generated ones beside PowerShell."""

import json
import random
from itertools import count

import pytest

from tests.casefiles import run_in_powershell
from tests.harness import run

CSV = 'Name,City\nann,Zürich\n"bob, jr","O’Neil – x"\n'
JSON = '[\n  {"Name": "ann", "City": "Zürich"},\n  {"Name": "bob, jr", "City": "O’Neil – x"}\n]\n'
XML = '<r>\n  <p Name="ann"><City>Zürich</City></p>\n  <p Name="bob, jr"><City>O’Neil – x</City></p>\n</r>\n'
PEOPLE = "ann: Zürich\nbob, jr: O’Neil – x\n"
READERS = {
    "Import-Csv data": CSV,
    "Get-Content data | ConvertFrom-Csv": CSV,
    "Get-Content data -Raw | ConvertFrom-Json": JSON,
    "Get-Content data | ConvertFrom-Json": JSON,
    "([xml](Get-Content data)).r.p": XML,
    "(Select-Xml //p data).Node": XML,
}
SAVINGS = {
    "plain": lambda text: text.encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian utf-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "no final line end": lambda text: text.rstrip().encode(),
    "blank lines at the end": lambda text: f"{text}\n  \n\n".encode(),
}


def people(folder, data, reader):
    (folder / "data").write_bytes(data)
    return run(f'{reader} | ForEach-Object {{ "$($_.Name): $($_.City)" }}', folder)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("reader", READERS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, reader, saving):
    assert people(tmp_path, SAVINGS[saving](READERS[reader]), reader) == (PEOPLE, "")


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        ("Import-Csv data", '"Name","City"\n"ann","Zürich"\n"bob, jr","O’Neil – x"\n'),
        ("Import-Csv data", 'Name, City\nann, Zürich\n"bob, jr", "O’Neil – x"\n'),
        ("Import-Csv data", 'Name,City,\nann,Zürich,\n"bob, jr",O’Neil – x,\n'),
        ("Import-Csv data", f"#TYPE System.Management.Automation.PSCustomObject\n{CSV}"),
        ("Import-Csv data -Delimiter ';'", "name;CITY\nann;Zürich\nbob, jr;O’Neil – x\n"),
        ("Get-Content data | ConvertFrom-Json", f"// people\n\n{JSON}"),
        ("Get-Content data | ConvertFrom-Json", JSON.replace("}\n]", "},\n]").replace('"', "'")),
    ],
)
def test_the_habits_of_spreadsheets_and_editors(tmp_path, reader, text):
    assert people(tmp_path, text.encode(), reader) == (PEOPLE, "")


def test_an_xml_file_is_read_in_the_encoding_it_declares(tmp_path):
    data = '<?xml version="1.0" encoding="windows-1251"?><p Name="a" City="Київ"/>'.encode("cp1251")
    assert people(tmp_path, data, "(Select-Xml /p data).Node").stdout == "a: Київ\n"


def test_quoted_line_ends_are_kept_across_the_blocks_of_a_large_file(tmp_path):
    (tmp_path / "big.csv").write_bytes(b"A,B\r\n" + b'"x\r\n""y",2\r\n' * 50_000)
    script = '$rows = Import-Csv big.csv; $rows.Count; @($rows.A -cne "x`r`n`"y").Count'
    assert run(script, tmp_path).stdout == "50000\n0\n"


def test_a_row_is_not_joined_to_a_last_line_that_has_no_end(tmp_path):
    (tmp_path / "a.csv").write_text("N\n1")
    assert (
        run("[pscustomobject]@{ N = 2 } | Export-Csv a.csv -Append; (Import-Csv a.csv).N", tmp_path).stdout == "1\n2\n"
    )


def test_exporting_to_the_file_being_imported_loses_nothing(tmp_path):
    (tmp_path / "a.csv").write_text(text := '"N"\n' + '"1"\n' * 100_000)
    run("Import-Csv a.csv | Export-Csv a.csv", tmp_path)
    assert (tmp_path / "a.csv").read_text() == text


def test_xml_loads_no_outside_entity(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    doctype = f'<!DOCTYPE t SYSTEM "{secret.as_uri()}" [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    assert run(f"([xml]'{doctype}<a>[&e;]</a>').a", tmp_path) == ("[]\n", "")


def test_an_entity_bomb_is_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    result = run(f"""[xml]'<!DOCTYPE t [<!ENTITY e0 "{"x" * 1000}">{entities}]><a>&e12;</a>'""")
    assert "amplification" in result.stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("[xml]('<a>' * 100000 + '</a>' * 100000)", "deeper than the limit of 1000"),
        ("""'{"a":' * 100000 + '1' + '}' * 100000 | ConvertFrom-Json""", "MaxDepth of 1024"),
        ("'1' * 100000 | ConvertFrom-Json", "limit of 380 digits"),
        ("""'[{"a":1},' | ConvertFrom-Json""", "line 1, position 9"),
        ("([xml]'<a/>').SelectNodes('(' * 5000)", "too complex"),
        ("ConvertTo-SecureString 01000000d08c9ddf0115d1118c7a00c04fc297eb0100", "DPAPI"),
        ("New-Object Security.Cryptography.X509Certificates.X509Store My", "certificate store"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(script, message):
    result = run(script)
    assert message in result.stderr
    assert not result.stdout.replace("<failed>\n", "")


def test_text_stays_text_in_html():
    page = run("[pscustomobject]@{ '<i>' = '<b>' } | ConvertTo-Html -Title '<u>' -Meta @{ a = '\"><s>' }").stdout
    assert not {"<i>", "<b>", "<u>", "<s>"} & set(page.replace("<", " <").replace(">", "> ").split())
    assert "<th>&lt;i&gt;</th>" in page


def assert_same_as_powershell(pwsh, tmp_path, texts, action):
    (tmp_path / "texts.json").write_text(json.dumps(texts))
    script = f"""
        $WarningPreference = 'SilentlyContinue'
        foreach ($text in Get-Content '{tmp_path / "texts.json"}' -Raw | ConvertFrom-Json) {{
            try {{ ConvertTo-Json @({action}) -Compress -Depth 9 -EscapeHandling EscapeNonAscii }} catch {{ 'refused' }}
        }}
    """
    theirs, ours = run_in_powershell(script, pwsh).stdout.splitlines(), run(script).stdout.splitlines()
    assert dict(zip(texts, ours, strict=True)) == dict(zip(texts, theirs, strict=True))


def test_generated_csv_is_cut_as_powershell_cuts_it(pwsh, tmp_path):
    chance, pieces = random.Random(1), ["a", "b", ",", ",", '"', '""', '","', " ", "\t", "\n", "\r\n", "#"]
    texts = ["x,y,z\n" + "".join(chance.choices(pieces, k=chance.randint(1, 12))) for _ in range(600)]
    assert_same_as_powershell(pwsh, tmp_path, texts, "ConvertFrom-Csv $text")


def test_generated_xpath_selects_what_powershell_selects(pwsh, tmp_path):
    chance, numbers = random.Random(2), count()

    def element(depth):
        name, number = chance.choice("ab"), next(numbers)
        inside = "".join(element(depth - 1) for _ in range(chance.randint(1, 3))) if depth else str(number % 3)
        return f'<{name} n="{number}">{inside}</{name}>'

    axes = ["", "", "", "/", "../", "ancestor::", "descendant::", "following-sibling::", "preceding-sibling::"]
    predicates = ["", "", "", "[1]", "[2]", "[last()]", "[a]", "[@n>9]", "[.=1]", "[not(b)][1]", "[@n mod 2=0]"]

    def path():
        steps = [(axes, "ab*", predicates) for _ in range(chance.randint(1, 3))]
        return "//" + "/".join("".join(map(chance.choice, step)) for step in steps).lstrip("/")

    # .NET miscounts positions in a second predicate on these axes.
    queries = [query for _ in range(300) if "][" not in (query := path()) or "::" not in query]
    action = f"([xml]'{element(4)}').SelectNodes($text) | ForEach-Object {{ $_.GetAttribute('n') }}"
    assert_same_as_powershell(pwsh, tmp_path, queries, action)


def test_generated_text_survives_every_format(tmp_path):
    chance = random.Random(3)
    letters = ["a", " ", '"', "'", ",", "\\", "\n", "\r\n", "\t", "<", "&", "]]>", "_x0041_", "é", "😀", "#", "\u2028"]
    texts = ["".join(chance.choices(letters, k=chance.randint(1, 8))) for _ in range(200)]
    (tmp_path / "texts.json").write_text(json.dumps(texts))
    script = """
        $rows = Get-Content texts.json -Raw | ConvertFrom-Json | ForEach-Object { [pscustomobject]@{ T = $_; N = 1 } }
        $rows | Export-Csv a.csv; $rows | Export-Clixml a.xml
        $document = [xml]'<r/>'
        $rows | % { $document.FirstChild.AppendChild($document.CreateElement('e')).SetAttribute('T', $_.T) }
        (Import-Csv a.csv), (Import-Clixml a.xml), ([xml]$document.OuterXml).r.e |
            ForEach-Object { ConvertTo-Json $_.T -Compress }
    """
    assert list(map(json.loads, run(script, tmp_path).stdout.splitlines())) == [texts] * 3
