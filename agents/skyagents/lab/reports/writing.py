"""Writes a study as one web page, with the same figures as JSON and CSV beside it."""

import itertools
import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from skyagents.files import write_whole
from skyagents.lab import dominance, prices
from skyagents.lab.compare import Comparison
from skyagents.lab.reports import figures, findings, tables
from skyagents.lab.tactics import Tactics
from skyagents.replay.formats import as_page
from skyagents.replay.frames import frames
from skyenv import SkyenvError

_LONGEST_STEM = 50


@dataclass(frozen=True)
class Report:
    findings: list[str]
    figures: dict[str, Any]
    files: list[Path]


def prepare(out: Path) -> Path:
    """Make the folder that `write_report` will need, so that a mistake shows before the work."""
    folder = out.parent if _is_a_page(out) else out
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if os.path.isfile(folder) else error.strerror  # noqa: PTH113
        raise SkyenvError(f"cannot write into {folder}: {cause}") from None
    return folder


def write_report(study: Tactics | Comparison, out: str | Path = ".") -> Report:
    """`out` is a folder, or the page's own name. A different report of that name is kept."""
    folder = prepare(out := Path(out))
    if isinstance(study, Tactics):
        kind, subject, sentences = "tactics", study.scenario, findings.tactics_findings(study)
    else:
        kind, sentences = "compare", findings.comparison_findings(study)
        first = Path(study.scenarios[0].scenario).stem
        subject = f"{study.swept}-{study.field}" if study.field else first
    plain = tables.as_json(study, sentences)
    contents = {
        "html": _page(kind, study, sentences).encode(),
        "json": json.dumps(plain, indent=2).encode(),
        "csv": tables.as_csv(plain),
    }
    stem = re.sub(r"\W+", "-", f"{kind}-{subject}")[:_LONGEST_STEM].strip("-")
    stem = out.stem if _is_a_page(out) else stem
    for suffix in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
        files = {folder / f"{stem}{suffix}.{form}": text for form, text in contents.items()}
        if all(itertools.starmap(_is_free_for, files.items())):
            break
    for path, content in files.items():
        write_whole(path, content)
    return Report(sentences, plain, list(files))


def _is_a_page(out: Path) -> bool:
    return out.suffix.lower() == ".html" and not out.is_dir()


def _is_free_for(path: Path, content: bytes) -> bool:
    return not os.path.lexists(path) or (path.is_file() and path.read_bytes() == content)


def _page(kind: str, study: Tactics | Comparison, sentences: list[str]) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    pages.globals |= {"draw": figures, "figure": findings.figure, "ENDINGS": findings.ENDINGS}
    pages.globals |= {"LITTLE": prices.LITTLE, "NEARLY": dominance.NEARLY}
    pages.globals["replay"] = lambda saved: as_page(
        frames(saved, None), "A typical battle"
    ).decode()
    return pages.get_template(f"{kind}.html").render(study=study, findings=sentences)
