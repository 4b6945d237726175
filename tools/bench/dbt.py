"""`plan` on a generated dbt project, from source. With `dbt` and its DuckDB adapter on the PATH, against `dbt parse`."""

import os
import shutil
import statistics
from pathlib import Path

from harness import TOOL, Command, measure, report, scratch

CHAIN = 10
SETTINGS = {
    "dbt_project.yml": """
name: shop
profile: shop
flags: {send_anonymous_usage_stats: false}
vars: {cents: 100}
models: {shop: {+materialized: table}}
""",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}",
    "models/sources.yml": "sources: [{name: raw, tables: [{name: orders}]}]",
    "macros/shop.sql": """
{% macro amounts() %}{{ return(['net', 'tax', 'gross']) }}{% endmacro %}
{% macro money(name) %}{{ adapter.dispatch('money')(name) }}{% endmacro %}
{% macro default__money(name) %}cast({{ name }} / {{ var('cents') }} as {{ dbt.type_numeric() }}){% endmacro %}
""",
}
MODEL = """
{{ config(materialized='%(kind)s', unique_key='id') }}
with parent as (select * from {{ %(parent)s }})
select id, placed_at, {{ dbt.hash('id') }} as digest,
  {%% for name in amounts() %%}{{ money(name) }} as {{ name }},{%% endfor %%}
  %(last)s
from parent
{%% if is_incremental() %%} where placed_at > (select max(placed_at) from {{ this }}) {%% endif %%}
"""
COLUMNS = "[{name: id, description: The key.}, {name: net}, {name: tax}, {name: gross}]"


def write_project(folder: Path, models: int, is_edited: bool) -> None:
    """Chains of models, each with a file of properties. The edit drops a column from one chain in ten."""
    files = dict(SETTINGS)
    for number in range(models):
        chain, link = divmod(number, CHAIN)
        is_last = link == CHAIN - 1
        files[f"models/c{chain}/m{number}.sql"] = MODEL % {
            "kind": "incremental" if is_last else "table",
            "parent": f"ref('m{number - 1}')" if link else "source('raw', 'orders')",
            "last": "state" if is_edited and is_last and chain % 10 == 0 else "state, note",
        }
        properties = f"models/c{chain}/properties.yml"
        files[properties] = files.get(properties, "models:\n") + f"  - {{name: m{number}, columns: {COLUMNS}}}\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def plan_command(folder: Path, models: int) -> Command:
    write_project(folder / "old", models, is_edited=False)
    write_project(folder / "new", models, is_edited=True)
    return [TOOL, "plan", folder / "old", folder / "new", "--strict"]


with scratch() as name:
    commands = [plan_command(Path(name) / str(models), models) for models in (200, 2_000, 20_000)]
    rounds = [[measure(command, 1).seconds for command in commands] for _ in range(5)]
    small, middle, large = (statistics.median(times) for times in zip(*rounds))
    report("plan, 2,000 models", middle * 1000, "ms")
    report("2,000 models against 200", middle / small, "x", "at most 13")
    report("20,000 models against 2,000", large / middle, "x", "at most 13")
    if shutil.which("dbt"):
        os.environ["DO_NOT_TRACK"] = "1"
        project = Path(name) / "2000/new"
        parse: Command = ["dbt", "parse", "--no-partial-parse", "--project-dir", project, "--profiles-dir", project]
        seconds = measure(parse).seconds
        report("dbt parse, 2,000 models", seconds, "s")
        report("dbt parse against plan", seconds / middle, "x", "at least 50")
