"""Reading a dbt manifest of 100 MB: a real one with its nodes repeated."""

import json
from pathlib import Path

from harness import TOOL, compare, report, scratch, shared

manifest = json.loads(shared("dbt/pairs/add/new/manifest.json").read_text())
copies = 100_000_000 // len(json.dumps(manifest["nodes"])) + 1
manifest["nodes"] = {f"{name}_{copy}": node for copy in range(copies) for name, node in manifest["nodes"].items()}

with scratch() as folder:
    path = Path(folder) / "manifest.json"
    path.write_text(json.dumps(manifest))
    report("size", path.stat().st_size / 1e6, "MB")
    timings = compare({"columns": [TOOL, "columns", path]}, rounds=3)

report("columns of every model", timings["columns"].seconds * 1000, "ms")
