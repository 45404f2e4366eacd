"""Restoring a network from the ontologies that describe it."""

from workbench.bayes.model.network import Network
from workbench.bridge.binding.naming import unique_name
from workbench.bridge.storage.merging import Merged, merge
from workbench.bridge.storage.prob_reading import read_partitions
from workbench.bridge.storage.records import holds_network
from workbench.bridge.storage.uofbn_reading import read_uofbn
from workbench.core.arguments import require
from workbench.core.errors import InvalidNetwork, WorkbenchError, listing
from workbench.ontology.store import Ontology

__all__ = ["extract_network", "holds_network", "merge_networks"]

_ISSUES_NAMED = 10


def extract_network(onto: Ontology) -> Network:
    """The network that an ontology describes, in UOFBN or in Fukushige's terms.

    Raises :class:`InvalidNetwork` if the description has disagreements, cycles or gaps.
    """
    merged = merge_networks(onto)
    if merged.issues:
        remedy = (
            "To see all such faults, and settle them or learn what is missing, use "
            "merge_networks or the page 'In the ontology'."
        )
        faults = list(map(str, merged.issues[:_ISSUES_NAMED]))
        raise InvalidNetwork([*faults[:-1], f"{faults[-1]}\n{remedy}"])
    return merged.network


def merge_networks(*ontologies: Ontology) -> Merged:
    """Merge the networks, or parts of one, in these ontologies. Earlier ones take precedence."""
    sources: dict[str, Ontology] = {}
    for onto in ontologies:
        require(onto, Ontology)
        sources[unique_name(onto.name, sources)] = onto
    fragments = [part for source, onto in sources.items() for part in read_uofbn(onto, source)]
    fragments += read_partitions(sources)
    if not fragments:
        raise WorkbenchError(
            f"There is no network in {listing(sources, 'or') or 'an empty list'}: it has no UOFBN "
            "nodes and no prob: partitions. Use an ontology that was saved with its network."
        )
    return merge(sorted(fragments, key=lambda fragment: list(sources).index(fragment.source)))
