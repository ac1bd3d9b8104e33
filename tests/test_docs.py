"""The manual's tables are current, its links lead somewhere, and its examples run."""

import doctest
import re
import runpy
import textwrap
from pathlib import Path

import pytest

TABLES = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "tables.py"))
BLOCK = re.compile(
    r"(?P<skip><!-- not run -->\s*)?^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```", re.M | re.S
)
COMMAND = re.compile(r"^\$ skyenv (.*)\n((?:(?!\$ ).*\n)*)", re.M)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", TABLES["PAGES"], ids=lambda page: page.name)


@each_page
def test_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert text == TABLES["refreshed"](text), "run: python docs/tables.py"


def test_schemas_are_current():
    for path, text in TABLES["schema_files"]().items():
        assert path.read_text(encoding="utf-8") == text, "run: python docs/tables.py"


def test_every_table_is_on_a_page():
    manual = "".join(page.read_text(encoding="utf-8") for page in TABLES["PAGES"])
    assert set(re.findall("<!-- table: (.+) -->", manual)) == set(TABLES["BLOCKS"])


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = (page.parent / file if file else page).read_text("utf-8", errors="replace")
        headings = re.findall("^#+ (.+)", target, re.M)
        anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
        assert not anchor or anchor in anchors, f"{file}#{anchor}"


@each_page
def test_examples_run(page, skyenv, lab_parts):
    """A page's blocks run in order as one program. One that begins `# NAME.toml` is that file."""
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        code = textwrap.dedent(block["code"])
        if block["language"] == "python" and not block["skip"]:
            lines_above = "\n" * text.count("\n", 0, block.start("code"))  # for tracebacks
            exec(compile(lines_above + code, page, "exec"), names)
        elif block["language"] == "console":
            for line, shown in COMMAND.findall(code):
                status, printed, _ = skyenv(line)
                printed += status or ""
                assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), printed
        elif file := re.match(r"# ([\w-]+\.toml)\n", code):
            Path(file[1]).write_text(code, encoding="utf-8")
