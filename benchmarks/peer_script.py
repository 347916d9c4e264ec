"""What a user would run in place of a command: load, train, ask the library, print JSON."""

import json
import sys

from benchmarks import peers
from iml_tutor.data.bikes import RAINY_DAY, load_bikes
from iml_tutor.data.grids import even_grid
from iml_tutor.models.builtin import train

work, way, *details = sys.argv[1:]
table = load_bikes()
pipeline = train("neural" if work == "neural" else "forest", table, 0)
if work == "importance":
    ways = peers.importance(pipeline, table.codes, table.target)
elif work == "pdp":
    columns = [table.column_index(name) for name in details[1:]]
    axes = [even_grid(table, column, int(details[0])) for column in columns]
    ways = peers.dependence(pipeline, table.codes, columns, axes)
else:
    ways = peers.exact_explainer(pipeline, table.codes, table.codes[table.row_index(RAINY_DAY)])
print(json.dumps(ways[int(way) % len(ways)]().tolist()))
