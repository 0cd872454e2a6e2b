"""MyST's `{list-table}`, whose rows are written as a list of lists."""

from twinpage.markdown.tree.nodes import Node


def list_as_table(node: Node) -> Node:
    """Return the table that a list stands for. Any other node stays as it is."""
    rows = [item.children[0] for item in node.children if len(item.children) == 1]
    if node.kind != "List" or len(rows) != len(node.children) or any(row.kind != "List" for row in rows):
        return node
    for row in rows:
        row.kind = "TableHead" if row is rows[0] else "TableRow"
    return Node("Table", ("None",) * max(len(row.children) for row in rows), node.line, rows)
