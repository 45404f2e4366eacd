"""The project's ontology as it leaves the workbench: with the network and its posteriors.

Posteriors are never stored, since any edit would outdate them. The ``posteriors`` part holds the
nodes that the user asked for, each with its keywords of ``write_posteriors``.
"""

from typing import Any

from workbench.bridge.probable_statements import with_current_posteriors, write_posteriors
from workbench.bridge.storage.writing import embed_network
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError, joined, listing
from workbench.ontology.store import Ontology
from workbench.project.following.posteriors import POSTERIORS
from workbench.project.learning import ONTOLOGY, sources
from workbench.project.project import Project


@checked
def project_ontology(project: Project, vocabulary: str = "uofbn") -> Ontology:
    """The ontology that the app offers for download, from a ``project`` as it is now.

    Returns it with the network inside, in a ``vocabulary`` of ``wb.embed_network``, and with the
    posteriors that were kept in the app, worked out afresh.

    >>> import workbench as wb
    >>> project = wb.Project.create("study", parts=wb.load_example("cancer").parts)
    >>> wb.extract_network(wb.project_ontology(project)) == project.network
    True
    """
    onto, network = project.ontology, project.network
    if not network:
        if onto is None:
            raise WorkbenchError(f"{project.name} has neither an ontology nor a network.")
        return onto
    onto = Ontology.from_triples([], name=network.name) if onto is None else onto
    return _with_kept(project, embed_network(onto, network, vocabulary=vocabulary))


def with_posteriors(project: Project) -> Ontology:
    """The ontology with today's posteriors but without the network, for a query."""
    onto, network = project.get(ONTOLOGY), project.network
    return _with_kept(project, with_current_posteriors(onto, network)) if network else onto


def kept_posteriors(project: Project) -> dict[str, dict[str, Any]]:
    """The nodes whose posteriors can be written now, with their keywords."""
    network, wanted = project.network, project.get(POSTERIORS, {})
    if not (wanted and network and ONTOLOGY in sources(project, network)):
        return {}
    return {name: options for name, options in wanted.items() if name in network.nodes}


def contents(project: Project) -> str:
    """What :func:`project_ontology` holds, in a sentence."""
    network = project.network
    held = ["the ontology"] * (ONTOLOGY in project.parts)
    if network:
        held.append("the network")
        if titles := [network.nodes[name].title for name in kept_posteriors(project)]:
            held.append(f"each case's probabilities of {listing(titles)}")
    return f"The file holds {joined(held) or 'nothing'}."


def _with_kept(project: Project, onto: Ontology) -> Ontology:
    for name, options in kept_posteriors(project).items():
        onto = write_posteriors(onto, project.get("network"), [name], **options)
    return onto
