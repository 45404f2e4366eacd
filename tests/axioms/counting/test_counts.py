import re
from itertools import product
from random import Random

import pandas as pd
import pyoxigraph as ox
import pytest

from tests.shared_data import shared
from tests.turtle import EX, ontology
from workbench.axioms.candidates import count_axioms
from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.fuzzy.loading import load_ontology

IS = "a/rdfs:subClassOf*"
# The variables of a case, the left side, the right side, and what PCA asks of a left case.
SHAPES = {
    "P1": ("?x", "?x IS {0}", "?x IS {1}", "?x a ?any"),
    "P2": ("?x", "?x IS {0}", "?x IS {1}", "?x a ?any"),
    "P3": ("?x ?y", "?x {0} ?y", "?x {1} ?y", "?x {1} ?any"),
    "P4": ("?x ?y", "?x {0} ?y", "?x {1} ?y", "?x {1} ?any"),
    "P5": ("?x", "?x {0} ?y", "?x IS {1}", "?x a ?any"),
    "P6": ("?x", "?y {0} ?x", "?x IS {1}", "?x a ?any"),
    "P7": ("?x ?z", "?x {0} ?y . ?y {1} ?z", "?x {2} ?z", "?x {2} ?any"),
    "P8": ("?x", "?x {0} ?y . ?y IS {1}", "?x IS {2}", "?x a ?any"),
    "P9": ("?x", "?x IS {0}", "?x IS {1} ; IS {2}", "?x a ?any"),
    "P10": ("?x", "?x IS {0}", "?x IS {1} ; {2} ?y . ?y IS {3}", "?x {2} ?any"),
    "P11": ("?x", "?x IS {0}", "?x {1} ?y . ?y {2} ?z . ?z IS {3}", "?x {1} ?any"),
    "P12": ("?x ?y", "?x {0} ?y", "?y {1} ?x", "?y {1} ?any"),
}
CLASSES, PROPERTIES = "ABCD", "pqr"


def random_graph(seed):
    random = Random(seed)
    people = [f":x{number}" for number in range(random.randint(8, 16))]
    facts = [f"{x} a :{c} ." for x in people for c in CLASSES if random.random() < 0.35]
    for x, p, y in product(people, PROPERTIES, people):
        facts += [f"{x} :{p} {y} ."] * (random.random() < 0.12)
    return ontology(":A rdfs:subClassOf :B . " + " ".join(facts))


def is_searched(pattern, names):
    """Each statement comes up once, and none that is true or absurd by its form."""
    if pattern in ("P1", "P3"):
        return names[0] != names[1]
    if pattern in ("P2", "P4", "P12"):
        return names[0] < names[1] or (pattern == "P12" and names[0] == names[1])
    genera = {"P9": names[1:], "P10": names[1:2]}.get(pattern, ())
    if any(genus == names[0] or (genus, names[0]) == ("A", "B") for genus in genera):
        return False
    return pattern != "P9" or (names[1] < names[2] and names[1:] != ("A", "B"))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pattern", PATTERNS)
def test_candidates_and_counts_equal_sparql(pattern, seed):
    onto, store = random_graph(seed), ox.Store()
    store.load(onto.to_n_triples(), ox.RdfFormat.N_TRIPLES)
    case, left, right, answered = SHAPES[pattern]

    def count(names, *parts):
        where = " . ".join(parts).replace("IS", IS).format(*(f"<{EX[name]}>" for name in names))
        query = f"SELECT DISTINCT {case} {{ {where} }}"
        return len(
            list(store.query(query, prefixes={"rdfs": "http://www.w3.org/2000/01/rdf-schema#"}))
        )

    expected = {}
    choices = [CLASSES if kind == "c" else PROPERTIES for kind in PATTERNS[pattern].kinds]
    for names in product(*choices):
        if is_searched(pattern, names) and (support := count(names, left, right)):
            wholes = count(names, left), count(names, right), count(names, left, answered)
            expected[tuple(EX[name] for name in names)] = (support, *(support / n for n in wholes))
    table = count_axioms(onto, [pattern], min_support=1, min_confidence=0).table
    assert {
        row.terms: (row.support, row.sc, row.hc, row.pca) for row in table.itertuples()
    } == expected


def test_thresholds_drop_exactly_what_is_under_them():
    onto = random_graph(5)
    every = count_axioms(onto, min_support=1, min_confidence=0).table
    floors = every.pca.where(~every.pattern.isin(["P9", "P10", "P11"]), every.sc)
    kept = (every.support >= 2) & (floors >= 0.4)
    kept &= ~every.pattern.isin(["P2", "P9", "P10"]) | (every.hc >= 0.4)
    names = ["P1", "P2", "P3", "P7", "P8", "P9", "P10", "P11"]
    some = count_axioms(onto, names, min_confidence=0.4).table
    wanted = every[kept & every.pattern.isin(names)]
    assert set(zip(some.pattern, some.terms, strict=True)) == set(
        zip(wanted.pattern, wanted.terms, strict=True)
    )
    assert len(some) > 30


def test_the_cases_shown_are_those_counted():
    onto = random_graph(1)
    graph, table = Graph(onto), count_axioms(onto, min_support=1, min_confidence=0).table
    position = graph.classes.position | graph.properties.position
    for row in table.groupby("pattern").head(15).itertuples():
        left, right = PATTERNS[row.pattern].sides(graph, *map(position.get, row.terms))
        assert (len({*left} & {*right}), len(left), len(right)) == (row.support, row.body, row.head)


def test_counts_equal_amie_where_the_shapes_coincide():
    onto = load_ontology(shared("graphs/dbpedia50k/abox.nt.gz"))
    table = count_axioms(onto, ["P3", "P7", "P12"], min_confidence=0).table
    ours = {(row.pattern, row.terms): row for row in table.itertuples()}
    compared = set()
    for rule in pd.read_csv(shared("graphs/dbpedia50k/amie_rules.tsv.gz"), sep="\t").itertuples():
        *body, (_, head, _) = re.findall(r"\?(\w)\s+<(\S+)>\s+\?(\w)", rule.rule)
        leaving = {x: (p, y) for x, p, y in body}
        first, middle = leaving.get("a", ("", ""))
        if len(body) == 1:
            key = ("P3", (first, head)) if first else ("P12", (body[0][1], head))
        elif middle not in "ab" and leaving.get(middle, ("", ""))[1] == "b":
            key = "P7", (first, leaving[middle][0], head)
        else:
            continue
        if key[0] == "P12" and key[1][0] > head:
            mirror = ours["P12", key[1][::-1]]
            assert (mirror.support, mirror.head) == (rule.support, rule.body)
            continue
        assert (ours[key].support, ours[key].body) == (rule.support, rule.body), rule.rule
        assert ours[key].hc == pytest.approx(rule.hc, abs=1e-8)
        if rule.functional_var == "?a":
            assert ours[key].pca_body == rule.pca_body, rule.rule
        compared.add(key)
    assert len(compared) > 150
    assert {pattern for pattern, _ in compared} == {"P3", "P7", "P12"}


def test_a_search_that_hits_its_budget_says_what_it_left_out():
    onto = random_graph(0)
    whole, cut = count_axioms(onto), count_axioms(onto, budget=40)
    assert whole.notes == ()
    assert {note.split()[0] for note in cut.notes} >= {"P7", "P8", "P10", "P11"}
    assert re.search(r"left out the \d+ costliest of 9 pairs .* '[pqr] ∘ [pqr]'", cut.notes[0])
    assert len(cut.table.merge(whole.table)) == len(cut.table) < len(whole.table)
