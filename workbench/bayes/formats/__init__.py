"""Network files: BIF, XMLBIF, Hugin's NET and GeNIe's XDSL, in and out."""

import re
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from workbench.bayes.formats import bif, hugin, xdsl, xmlbif
from workbench.bayes.formats.names import respelled, restored
from workbench.bayes.formats.parsed_nodes import Draft, Malformed, assemble
from workbench.bayes.model.network import Network, Node
from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import UnreadableFile, WorkbenchError, listing

FORMATS = {".bif": "BIF", ".xmlbif": "XMLBIF", ".net": "Hugin", ".xdsl": "GeNIe"}
_WRITERS = {".bif": bif, ".xmlbif": xmlbif, ".bifxml": xmlbif, ".net": hugin, ".xdsl": xdsl}
_BIF = re.compile(r"^\s*+(//|/\*|(network|variable|probability)\b)")
_HUGIN = re.compile(r"^\s*+(%|(net|class|node|discrete|continuous|decision|utility)\b)")
_NOT_CARRIED: dict[str, Callable[[Node], object]] = {
    "The fuzzy states of {} become crisp, without their membership functions.": lambda n: n.fuzzy,
    "The links of {} to the ontology are left out.": lambda n: n.binding,
    "The units and ranges of {} are left out.": lambda n: n.unit or n.range,
    "The file cannot mark {} as latent.": lambda n: n.latent,
    "The file cannot say how firmly the tables of {} hold in learning.": (
        lambda n: n.frozen or n.prior_strength
    ),
}


@checked
def load_network(source: files.Source, *, normalise: bool = False) -> Network:
    """Read a network in BIF, XMLBIF, Hugin's NET or GeNIe's XDSL, whichever the content shows.

    ``source``: a path or an open binary file, which may be gzipped.
    ``normalise``: read the rows as weights. Otherwise, rows far from summing to 1 are refused.

    Returns a ``wb.Network``.

    >>> import workbench as wb
    >>> notes = wb.save_network(wb.Network([wb.Node("rain", ["yes", "no"])]), "rain.bif")
    >>> wb.load_network("rain.bif").nodes["rain"].states
    ('yes', 'no')
    """
    name = files.file_name(source)
    try:
        draft = _draft(files.read_bytes(source), name)
        return restored(assemble(draft, normalise), draft.note, files.stem(source))
    except Malformed as fault:
        raise UnreadableFile(name, fault.reason, fault.line) from fault


@checked
def save_network(net: Network, path: str | Path) -> list[str]:
    """Write the network ``net`` to a ``path`` that ends in .bif, .xmlbif, .net or .xdsl.

    Returns a sentence for each thing that the format could not carry. ``wb.embed_network`` keeps
    everything.

    >>> import workbench as wb
    >>> wb.save_network(wb.load_example("cancer").network, "cancer.xdsl")[0]
    "The fuzzy states of 'calcium' become crisp, without their membership functions."
    """
    files.write_bytes(path, network_bytes(net, files.suffix(path)))
    return losses(net, files.suffix(path))


def network_bytes(net: Network, suffix: str) -> bytes:
    """The content of a network file with this ending."""
    writer = _writer(suffix)
    if not net.nodes:
        raise WorkbenchError("The network has no nodes. Add one before saving it.")
    return writer.write(*respelled(net, writer.SPELLING)).encode()


def losses(net: Network, suffix: str) -> list[str]:
    """A sentence for each thing in the network that a file with this ending cannot carry."""
    lost = [
        sentence.format(listing(names))
        for sentence, has in _NOT_CARRIED.items()
        if (names := [node.name for node in net.nodes.values() if has(node)])
    ]
    if net.population:
        lost.append("The class whose individuals are the cases is left out.")
    if lost:
        lost.append("To keep everything, save the network inside its ontology.")
    written = respelled(net, _writer(suffix).SPELLING)[0].nodes.values()
    pairs = zip(net.nodes.values(), written, strict=True)
    if changed := [a.name for a, b in pairs if (a.name, a.states) != (b.name, b.states)]:
        lost.append(
            f"Other programs will show simplified names for {listing(changed)} or their states. "
            "The workbench reads the original names back."
        )
    return lost


def _writer(suffix: str) -> ModuleType:
    if suffix not in _WRITERS:
        endings = listing(_WRITERS, "or")
        raise WorkbenchError(f"A network cannot be saved as {suffix!r}. End the name in {endings}.")
    return _WRITERS[suffix]


def _draft(content: bytes, name: str) -> Draft:
    opening = files.opening(content)
    if _BIF.match(opening):
        return bif.read(files.decode(content, name))
    if _HUGIN.match(opening):
        return hugin.read(files.decode(content, name))
    if opening.lstrip().startswith("<"):
        root = files.parse_xml(content, name)
        if root.tag == "smile":
            return xdsl.read(root)
        if root.tag.rpartition("}")[2].upper() == "BIF":
            return xmlbif.read(root)
    raise Malformed("it is not a network in BIF, XMLBIF, Hugin's NET or GeNIe's XDSL.")
