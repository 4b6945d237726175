"""`render` of one model as a whole process, against a program that does nothing."""

from harness import ROOT, TOOL, compare, report

model = ROOT / "tools/demo/models/clients.sql"
timings = compare({"/bin/true": ["/bin/true"], "render of one model": [TOOL, "render", model]}, rounds=1000)
for name, timing in timings.items():
    report(name, timing.seconds * 1000, "ms")
report("ratio", timings["render of one model"].seconds / timings["/bin/true"].seconds, "x")
