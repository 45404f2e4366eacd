"""How far a project has come through the main job, and what to do next."""

from typing import NamedTuple

from workbench.bayes.model import origin
from workbench.bayes.model.node import is_uniform
from workbench.core.errors import WorkbenchError, listing
from workbench.core.words import counted
from workbench.ontology.entities import entities
from workbench.project.learning import learning_inputs, project_cases, sources
from workbench.project.project import Project


class Step(NamedTuple):
    """One stage of the work, the page that does it, and where it stands."""

    page: str
    title: str
    done: bool
    state: str


class Advice(NamedTuple):
    """The page to go to, its title, and what to do there."""

    page: str
    title: str
    what: str


def steps(project: Project) -> list[Step]:
    """The stages in order."""
    onto, net = project.ontology, project.network
    found = entities(onto) if onto else None
    nodes = list(net.nodes.values()) if net else []
    filled = sum(not is_uniform(node) for node in nodes)
    outdated = _outdated(project)
    scenarios = len(project.get("scenarios", []))
    return [
        Step(
            "ontology",
            "Ontology",
            found is not None,
            f"{counted(len(found.classes), 'class')}, "
            f"{counted(len(found.individuals), 'individual')}"
            if found
            else "None loaded",
        ),
        Step(
            "design",
            "Design",
            bool(net and net.arcs),
            f"{counted(len(nodes), 'node')}, {counted(len(net.arcs), 'arc')}"
            if net
            else "No network yet",
        ),
        Step(
            "learn",
            "Learn",
            filled > 0 and not outdated,
            outdated
            or (f"{filled} of {len(nodes)} tables filled in" if nodes else "No tables yet"),
        ),
        Step("what_if", "What if", scenarios > 0, f"Saved scenarios: {scenarios}"),
    ]


def _outdated(project: Project) -> str:
    """Why the learned tables no longer follow from the project's cases, if they do not."""
    if not (net := project.network) or project.result("learn").value is None:
        return ""
    try:
        cases = project_cases(project)
    except WorkbenchError:
        cases = None
    if cases is None:
        return "Out of date: the cases have gone" * bool(origin.learned_nodes(net))
    kept = project.result("learn", **learning_inputs(net, cases))
    changed = [name for name in kept.changed if name != "network"]
    # An edit of the network matters only if it cost a table that had been learned.
    learned = {*origin.learned_nodes(kept.value.fit.network)} & net.nodes.keys()
    if any(is_uniform(net.nodes[name]) for name in learned - {*origin.learned_nodes(net)}):
        changed.append("network")
    return f"Out of date: the {' and the '.join(changed)} changed" if changed else ""


def next_step(project: Project) -> Advice:
    """What is most worth doing, from what the project holds."""
    if not (net := project.network):
        return _beginning(project)
    has_cases = bool(sources(project, net))
    empty = [node.title for node in net.nodes.values() if is_uniform(node)]
    if len(empty) == len(net) and not net.arcs:
        return Advice("design", "Design", "Link the nodes: drag from each cause to its effect.")
    if has_cases and _outdated(project):
        return Advice("learn", "Learn", "Learn the tables again, since they are out of date.")
    if has_cases and len(empty) == len(net):
        return Advice("learn", "Learn", "Learn the tables from your cases. Gaps are fine.")
    if len(empty) == len(net):
        what = "Load a table of cases to learn from, or type the probabilities on Design."
        return Advice("learn", "Learn", what)
    what = "Enter findings and watch the answer change."
    if empty:  # An even table may be meant, as for a coin, so this does not bar the way.
        what += f" All states are still equally likely for {listing(empty)}."
    return Advice("what_if", "What if", what)


def _beginning(project: Project) -> Advice:
    """The advice for a project without a network."""
    parts, onto = project.parts, project.ontology
    if onto is None and "table" in parts:
        what = "Say which column of your table to predict, and build the network."
        return Advice("start", "The question", what)
    if "context" in parts:
        return Advice("completeness", "Completeness", "See what your cross table probably lacks.")
    if onto is None:
        what = "Open an ontology, or start from a table. A network file goes in on Design."
        return Advice("ontology", "Ontology", what)
    if "other_ontology" in parts:
        return Advice("matching", "Matching", "Review what the two ontologies have in common.")
    if len(entities(onto).individuals) or "table" in parts:
        what = "Pick what is uncertain, and link causes to effects. Or look for gaps under Improve."
        return Advice("design", "Design", what)
    what = "Find the links that the ontology lacks. It has no cases: a network needs a table too."
    return Advice("completeness", "Completeness", what)
