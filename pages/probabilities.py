"""In the ontology: probabilities about individuals, and the network stored beside the facts."""

from workbench.ui import widgets
from workbench.ui.probabilities import asking, posteriors, restoring, saving, taxonomy

widgets.heading(
    "In the ontology", "Ask about individuals, and keep the probabilities beside the facts."
)
panels = {
    "Ask about an individual": asking.panel,
    "Query everyone": posteriors.panel,
    "Download": saving.panel,
    "Restore or merge": restoring.panel,
    "From the taxonomy": taxonomy.panel,
}
if lines := widgets.tabbed(panels, "probabilities:tab"):
    widgets.python_lines(lines)
