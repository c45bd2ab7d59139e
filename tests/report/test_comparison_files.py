"""The files of a comparison, whose variants have names that no format takes as they are."""

import base64
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from airhockey.bench.web import chromium
from airhockey.errors import UserError
from airhockey.report.comparison import Comparison, Run, Score, Variant
from airhockey.report.comparison_files import FILES, write_comparison
from airhockey.report.panels import panels_of
from airhockey.report.saved import read_comparison
from airhockey.report.summary import print_summary, summary_json
from tests.report.made_up import read_csv, variant

NAMES = ["=1+1", r"_a & 5% \bad{#} $x^$ ~[b]", '<img src=x onerror="alert(1)">', "[bold]Zoë --x"]
FAILED = Run("late", 7, "failed", [Score(1000, "com", "Points won", 0.1, 500)], "@NaN in <loss>")
COMPARISON = Comparison(
    "<b>ablation",
    [
        variant(NAMES[0], [0.74, 0.67, 0.43], earlier=[0.2]),
        variant(NAMES[1], [0.7, 0.6, 0.5], earlier=[0.2]),
        Variant(NAMES[2], [*variant("c", [0.9], earlier=[0.2]).runs, FAILED], {"rate": 0.1}),
        Variant(NAMES[3], [Run("early", 0, "failed", reason="NaN"), Run("next", 1, "unfinished")]),
    ],
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparison")
    assert write_comparison(COMPARISON, folder) == [folder / name for name in FILES]
    return folder


def test_the_sheets_keep_failed_runs_and_names_as_text(folder):
    lines = [line for line in read_csv(folder / "table.csv") if line["stage"] == "end"]
    assert [line["variant"] for line in lines] == ["'=1+1", *NAMES[1:]]
    assert [(line["seeds"], line["failed"], line["verdict"]) for line in lines] == [
        ("3", "0", "baseline"),
        ("3", "0", "within noise"),
        ("1", "1", "too few seeds"),
        ("0", "1", "no score"),
    ]
    assert float(lines[0]["ci95_low"]) == pytest.approx(0.2094, abs=1e-4)
    scores = read_csv(folder / "scores.csv")
    assert [line["value"] for line in scores[:4]] == ["0.2", "0.74", "0.2", "0.67"]
    assert [(line["status"], line["reason"], line["value"]) for line in scores[-3:]] == [
        ("failed", "'@NaN in <loss>", "0.1"),
        ("failed", "NaN", ""),
        ("unfinished", "", ""),
    ]


def test_the_band_is_the_tables_interval_and_a_failed_run_is_drawn_apart():
    [panel] = panels_of(COMPARISON)
    assert panel.means[0].band[-1] == pytest.approx([0.2094, 1], abs=1e-4)
    assert panel.means[2].points.tolist() == [[1000, 0.2], [2000, 0.9]]
    assert [(curve.number, curve.failed) for curve in panel.left_out] == [(2, True)]


def test_the_figure_is_a_column_wide_with_truetype_fonts_and_no_bitmap(folder):
    pdf = (folder / "curves.pdf").read_bytes()
    assert re.findall(rb"/MediaBox \[ 0 0 (\d+)", pdf) == [b"234"]
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf and b"/Subtype /Image" not in pdf


def test_the_table_escapes_names_and_shows_failures(folder):
    tex = (folder / "table.tex").read_text("utf-8")
    assert r"\_a \& 5\% \textbackslash{}bad\{\#\} \$x\textasciicircum{}\$" in tex
    assert r"60.0\% $\approx$" in tex and "20.9 to 100.0" in tex and r"0 of 2\\1 failed" in tex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no `pdflatex` on the PATH")
def test_the_table_compiles(folder):
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}"
    (folder / "paper.tex").write_text(paper + r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout


def test_the_page_in_a_browser(folder):
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("there is no `chromium` on the PATH")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 800})
        page.set_default_timeout(120_000)
        page.goto((folder / "summary.html").as_uri())
        assert page.title() == page.locator("h1").inner_text() == "<b>ablation"
        assert page.locator(".means").first.locator("th bdi").all_inner_texts() == NAMES
        assert page.locator(".verdict").nth(1).inner_text() == "-1.3, within noise"
        assert "seed 7, failed: @NaN in <loss>" in page.locator(".notes").inner_text()
        [image] = page.locator("img").all()
        assert b"PolyCollection" in base64.b64decode(image.get_attribute("src").partition(",")[2])
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_terminal_and_the_json_agree(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    print_summary(COMPARISON)
    printed = capsys.readouterr().out
    assert re.search(r"=1\+1 +3 +61\.3% +20\.9 to 100\.0 +baseline", printed)
    assert "[bold]Zoë --x: 0 of 2 seeds, 1 failed, 1 unfinished." in printed
    summary = json.loads(json.dumps(summary_json(COMPARISON), allow_nan=False))
    assert summary["variants"][0]["end"][0]["ci95"] == pytest.approx([0.2094, 1], abs=1e-4)


def test_a_summary_of_format_1_still_opens():
    [one] = read_comparison(Path(__file__).parent / "samples" / "format-1").variants
    assert (one.name, one.settings) == ("beta=0", {"hyperparameters.beta": 0})
    assert [run.status for run in one.runs] == ["finished", "finished", "failed"]
    assert list(one.runs[1].scores) == [Score(1000, "com", "Points won", 0.7, 500)]


def test_a_comparison_is_read_back_as_it_was_saved(folder, tmp_path):
    assert json.dumps(summary_json(read_comparison(folder))) == json.dumps(summary_json(COMPARISON))
    saved = json.loads((folder / "summary.json").read_bytes())
    for change, message in ({"format": 2}, "Upgrade"), ({"variants": [{}]}, "damaged"):
        (tmp_path / "summary.json").write_text(json.dumps(saved | change))
        with pytest.raises(UserError, match=message):
            read_comparison(tmp_path)
    (tmp_path / "summary.json").write_text('{"loss": 1}')
    assert read_comparison(tmp_path) is None


@pytest.mark.parametrize(
    "variants",
    [
        COMPARISON.variants[3:],
        [variant("실험", [-3.5], trials=None, opponent="", measure="Reward")],
        [variant(f"rate={n}", [0.1 * n, 0.12 * n], earlier=[None]) for n in range(7)],
    ],
    ids=["all failed", "one score", "many"],
)
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_every_variant_is_in_every_table(tmp_path, variants):
    write_comparison(replace(COMPARISON, variants=variants), tmp_path)
    names = [one.name for one in variants]
    assert list(dict.fromkeys(x["variant"] for x in read_csv(tmp_path / "table.csv"))) == names
    assert (tmp_path / "table.tex").read_text("utf-8").count(r"\raggedright") >= len(names)
    assert all(name in (tmp_path / "summary.html").read_text("utf-8") for name in names)
