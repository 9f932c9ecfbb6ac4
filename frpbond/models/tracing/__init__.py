"""Run a NumPy function on one symbolic row, and keep the operations that it performs.

Exported code and the formulas of a calculation sheet are both written from such a record, so neither can differ from
what is computed.

>>> import numpy as np
>>> graph = Graph()
>>> x = graph.input("x")
>>> y = np.sqrt(row(x) + 2 * 8).node
>>> y.operation, float(evaluate([y], {x: 9.0})[y])
('sqrt', 5.0)
"""

from frpbond.models.tracing.graph import Graph, Node, evaluate, needed_for
from frpbond.models.tracing.steps import steps
from frpbond.models.tracing.traced import Traced, node_of, row

__all__ = ["Graph", "Node", "Traced", "evaluate", "needed_for", "node_of", "row", "steps"]
