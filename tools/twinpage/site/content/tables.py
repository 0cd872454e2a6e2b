"""MyST's `{list-table}`, whose rows are written as a list of lists."""

from twinpage.markdown.tree.nodes import Node


def convert_list_to_table(node: Node) -> Node:
    """Return the table that a list of lists stands for. Any other node stays as it is."""
    if node.kind != "List" or not all(map(_holds_only_a_list, node.children)):
        return node
    rows = [item.children[0] for item in node.children]
    for row in rows:
        row.kind = "TableHead" if row is rows[0] else "TableRow"
    columns = max(len(row.children) for row in rows)
    alignments = ("None",) * columns
    return Node("Table", alignments, node.line, rows)


def _holds_only_a_list(item: Node) -> bool:
    return [child.kind for child in item.children] == ["List"]
