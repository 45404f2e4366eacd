"""Making a numeric property fuzzy without making the ontology unsound."""

from collections.abc import Mapping

from workbench.core.arguments import checked
from workbench.fuzzy.fuzzifying import with_states
from workbench.fuzzy.membership import Membership
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF
from workbench.reasoning.full.changes import with_sound_changes


@checked
def make_fuzzy(
    onto: Ontology,
    data_property: str,
    states: Mapping[str, Membership] | None = None,
    *,
    count: int = 3,
    method: str = "c-means",
    functional: bool = False,
) -> Ontology:
    """Give a numeric property fuzzy states, in standard Fuzzy OWL 2.

    - ``onto``: the ontology.
    - ``data_property``: the property's name.
    - ``states``: a Membership for each state's name. By default they are proposed from its values,
      and named by their numbers.
    - ``count``, ``method``: how they are proposed, as in ``wb.propose_partition``.
    - ``functional``: also state that an individual has one value, which lets any reasoner say how
      far it is *not* low. ``wb.case_table`` does not need that. If the facts deny it,
      it is left out with a ``wb.HeldBack`` warning.

    Returns a new ontology. The state "low" of hasPrice becomes the datatype LowPriceValue and the
    class LowPrice, equivalent to "hasPrice some LowPriceValue". A state that the property already
    has, by IRI or by name, is reshaped in place. States that an earlier call made are dropped if
    they are left out and nothing refers to them.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> fuzzy = wb.make_fuzzy(onto, "price", count=2)
    >>> [name for name in wb.property_states(fuzzy, "price") if name.startswith("under")]
    ['under 30']
    """
    # The states only define new names, which cannot harm the old ones.
    fuzzy = with_states(onto, data_property, states, count, method)
    single = resolve(onto, data_property, "data_properties"), RDF.type, OWL.FunctionalProperty
    return with_sound_changes(fuzzy, [[single]]) if functional else fuzzy
