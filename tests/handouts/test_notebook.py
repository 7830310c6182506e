from pathlib import Path

import nbformat
from nbclient import NotebookClient

TOUR = Path(__file__).parents[2] / "examples" / "tour.ipynb"


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_the_tour_is_stored_without_outputs():
    notebook = nbformat.read(TOUR, as_version=4)
    nbformat.validate(notebook)
    assert outputs(notebook) == []


def test_the_tour_runs_and_results_display_themselves(tmp_path):
    notebook = nbformat.read(TOUR, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert {output.output_type for output in outputs(notebook)} == {"execute_result"}
    shown = [output.data for output in outputs(notebook)]
    pages = [data["text/html"] for data in shown if "text/html" in data]
    assert len(pages) == 5
    assert all("<math" in page for page in pages)
    assert "30510000/2041" in [data["text/plain"] for data in shown]
    assert (tmp_path / "maintenance.html").is_file()
