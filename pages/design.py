"""Design: choose the nodes, states and arcs of the network."""

from workbench.ui import widgets
from workbench.ui.design import canvas, exchange, from_ontology, from_table, purpose, state

widgets.heading("Design", "Choose what is uncertain, and what depends on what.")
net = state.network()
purpose.purpose(net)

panels = {
    state.GRAPH_TAB: canvas.canvas,
    state.ONTOLOGY_TAB: from_ontology.from_ontology,
    state.TABLE_TAB: from_table.from_table,
    state.FILES_TAB: exchange.exchange,
}
title, tab = state.tab_in_view(list(panels))
with tab:
    panels[title](net)

widgets.python_lines(
    [
        "from workbench.bayes import editing",
        "",
        "net = project.network or wb.Network()",
        'edit = editing.add_node(net, wb.Node("new node", ("yes", "no")))',
        "edit.network.table",
    ]
)
