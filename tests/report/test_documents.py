import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from grnbench.formats.tables import read_table
from grnbench.report.publishing import STUDY_BYTES, publish

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="pdflatex or pdftotext is not installed",
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def visit(browser, path, width=1200):
    """Open a page; give it, the other addresses that it asks for, and its complaints."""
    page, requests, errors = browser.new_page(viewport={"width": width, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    page.goto(path.as_uri())
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    requests.remove(path.as_uri())
    return page, requests, errors


def test_table1_sets_ours_beside_the_papers_and_directed_te(odd):
    cells = read_table(odd / "table1.tsv")
    te = cells.query("measure == 'te'").iloc[0]
    text = (odd / "table1.md").read_text()
    (line,) = [line for line in text.splitlines() if "| TE, kernel" in line]
    assert [cell.strip() for cell in line.split("|")[4:-1]] == [
        f"{te['mean']:.3f} ({te['sd']:.3f})",
        "0.526 (0.030)",
        f"{te['mean'] - 0.526:+.3f}",
        f"{te['directed_mean']:.3f}",
    ]
    assert f"RMSE from the paper: {(cells['difference'] ** 2).mean() ** 0.5:.3f}" in text
    assert r"α ≥ 5% of \<b\>\&\_%\$" in text


@needs_latex
def test_the_latex_tables_compile_and_keep_odd_names(odd, tmp_path):
    for name in ("table1.tex", "leaderboard.tex"):
        shutil.copy(odd / name, tmp_path)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}"
        r"\begin{document}\input{table1}\input{leaderboard}\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, input="")
    assert "Overfull" not in (tmp_path / "paper.log").read_text(encoding="latin-1")
    read = subprocess.check_output(["pdftotext", "-layout", tmp_path / "paper.pdf", "-"], text=True)
    # LaTeX draws an underscore as a rule, which is no text.
    assert {"<b>&", "%$", "=1+1", "0.526"} <= set(read.replace("_", " ").split())


@needs_browser
def test_the_page_sorts_offline_and_shows_odd_names_as_text(odd, browser):
    page, requests, errors = visit(browser, odd / "report.html")
    page.select_option("#board", "Leaderboard, directed scoring")
    board = page.locator(".board:visible")
    expected = read_table(odd / "leaderboard.tsv").query("scoring == 'directed'")
    for heading, column in (("AUROC", "auroc"), ("Seconds", "seconds")):
        for ascending in (True, False):
            board.get_by_role("button", name=heading).click()
            shown = board.locator("td:nth-child(2)").all_text_contents()
            assert shown == list(expected.sort_values(column, ascending=ascending)["method"])
    assert {"<b>&_%$", "=1+1"} <= set(shown)
    assert page.text_content("h1") == "<i>Odd</i> & $100%"
    assert "no <script>alert(1)</script>" in page.text_content(".problems")
    assert "te (Schreiber 2000)" in page.text_content("#methods + p")
    assert page.locator("figure").count() == len(list((odd / "figures").glob("*.svg")))
    assert not requests
    assert not errors


@needs_browser
def test_the_page_fits_a_phone(odd, browser):
    page, _, _ = visit(browser, odd / "report.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.fixture(scope="module")
def site(odd, tmp_path_factory):
    """Publish a study, then again where that study is absent and another is not finished."""
    results = tmp_path_factory.mktemp("results")
    shutil.copytree(odd, results / "earlier")
    (results / "published/earlier").mkdir(parents=True)
    (results / "published/earlier/stale.tsv").touch()
    assert publish(results) == ["earlier"]
    (results / "earlier").rename(results / "unfinished")
    (results / "unfinished/.complete").unlink()
    assert publish(results) == []
    return results / "published"


def test_publishing_keeps_absent_studies_and_no_machine_path(site, odd):
    assert {path.name for path in site.iterdir()} == {"earlier", "index.html"}
    assert not (site / "earlier/stale.tsv").exists()
    assert (site / "earlier/figures/table1.png").exists()
    assert (site / "earlier/table1.md").read_text() == (odd / "table1.md").read_text()
    files = list(site.rglob("*.*"))
    assert sum(file.stat().st_size for file in files) < 1.01 * STUDY_BYTES
    for path in ("some one/data", "inputs/clean"):
        assert path in (odd / "report.html").read_text()
        assert not [file for file in files if path.encode() in file.read_bytes()]
    assert "expression.tsv" in (site / "earlier/index.html").read_text()


@needs_browser
def test_the_published_site_has_no_broken_link(site, browser):
    for path in (site / "index.html", site / "earlier/index.html"):
        page, requests, errors = visit(browser, path)
        links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
        assert all((path.parent / link.partition("#")[0]).exists() for link in links)
        assert requests
        assert all(url.startswith(site.as_uri()) for url in requests)
        assert not errors
