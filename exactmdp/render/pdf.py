"""LaTeX to PDF, by the user's own TeX."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from exactmdp.errors import InputError

INSTALL = (
    "Install TeX Live, MacTeX or MiKTeX (on Debian or Ubuntu: apt install texlive-latex-recommended "
    "texlive-pictures lmodern), or write a .tex file and compile it elsewhere."
)
OPTIONS = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error")
# Long tables and the numbers of slides need a second run.
MOST_RUNS = 3


def compile_pdf(latex_source: str) -> bytes:
    """Run pdflatex, without shell escape, in a temporary folder."""
    pdflatex = shutil.which("pdflatex")
    if pdflatex is None:
        raise InputError(f"A PDF needs the program pdflatex, which was not found. {INSTALL}")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "notes.tex")
        source.write_text(latex_source, encoding="utf-8")
        for _ in range(MOST_RUNS):
            run = subprocess.run(
                [pdflatex, *OPTIONS, source.name],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
            if run.returncode:
                raise InputError(_cause(run.stdout + run.stderr))
            if not re.search(r"Rerun|No file notes\.nav", run.stdout):
                break
        return source.with_suffix(".pdf").read_bytes()


def _cause(log: str) -> str:
    if missing := re.search(r"File `([^']+)' not found", log):
        return f"Your TeX lacks the file {missing[1]}. Add it with TeX's package manager. Or: {INSTALL}"
    error = re.search(r"^!.*", log, re.MULTILINE)
    said = error[0] if error else log.strip()[-300:]
    return f"pdflatex failed: {said}\nWrite a .tex file instead to see where."
