"""Restoring a network from the ontologies that describe it."""

from dataclasses import replace

from workbench.bayes.model.network import Network
from workbench.bridge.binding.unstated import as_in_format_1
from workbench.bridge.storage.merging import Merged, merge
from workbench.bridge.storage.prob_reading import read_partitions
from workbench.bridge.storage.uofbn_reading import read_uofbn
from workbench.core.arguments import checked
from workbench.core.errors import InvalidNetwork, WorkbenchError, listing
from workbench.core.words import unique_name
from workbench.ontology.store import Ontology

_ISSUES_NAMED = 10


@checked
def extract_network(onto: Ontology) -> Network:
    """Read the network that the ontology ``onto`` describes, in UOFBN or in Fukushige's terms.

    Returns the network. A description with disagreements, cycles or gaps is refused;
    ``wb.merge_networks`` lists those and can fill the gaps.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> wb.extract_network(wb.embed_network(onto, net)).target
    'cancer'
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


@checked
def merge_networks(*ontologies: Ontology) -> Merged:
    """Join the networks, or parts of one, that several ``ontologies`` describe.

    Nodes and states are matched by name, and the earlier ontology wins a disagreement.

    Returns a result whose ``.table`` lists each disagreement, cycle and gap. Its ``.network`` has
    even odds in the gaps, and ``.fill_gaps(cases)`` learns them.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> other = net.with_tables({"cancer": [0.5, 0.5]})
    >>> merged = wb.merge_networks(wb.embed_network(onto, net), wb.embed_network(onto, other))
    >>> merged.table[["kind", "node"]].values.tolist()
    [['disagreement', 'cancer']]
    """
    sources: dict[str, Ontology] = {}
    for onto in ontologies:
        sources[unique_name(onto.name, sources)] = onto
    fragments = [part for source, onto in sources.items() for part in read_uofbn(onto, source)]
    fragments += read_partitions(sources)
    if not fragments:
        raise WorkbenchError(
            f"There is no network in {listing(sources, 'or') or 'an empty list'}: it has no UOFBN "
            "nodes and no prob: partitions. Use an ontology that was saved with its network."
        )
    merged = merge(sorted(fragments, key=lambda fragment: list(sources).index(fragment.source)))
    old = next((part.format_1 for part in fragments if part.format_1 is not None), None)
    if old is None or merged.count("cycle"):
        return merged
    migrated = as_in_format_1(old, merged.network).nodes
    nodes = tuple(replace(node, binding=migrated[node.name].binding) for node in merged.nodes)
    return replace(merged, nodes=nodes)
