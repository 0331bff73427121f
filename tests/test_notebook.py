from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "examples/first-look.ipynb"


def test_the_example_notebook_runs_and_shows_its_charts(folder):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, timeout=300).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert {output["output_type"] for output in outputs} == {"execute_result"}
    charts = [output["data"]["image/svg+xml"] for output in outputs if "image/svg+xml" in output["data"]]
    assert ["Simulated flat (simulated data)" in chart for chart in charts] == [True, True]
    assert outputs[0]["data"]["text/plain"].startswith("<Report flat: 119 days")
    assert (folder / "heat.pdf").read_bytes().startswith(b"%PDF")
