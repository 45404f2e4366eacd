"""Random edits, undos, swaps and restarts, beside a plain model of what the project should hold."""

import random
from copy import deepcopy
from dataclasses import dataclass, field, replace

import pandas as pd
import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.bayes import editing
from workbench.project.enriched import POSTERIORS
from workbench.project.learning import TABLE, learning_inputs, with_fix
from workbench.project.questions import WhatIf, save_scenario, saved_scenarios
from workbench.project.reviews import Review
from workbench.project.storage.fingerprints import lasting_fingerprint

POSTERIOR = """SELECT ?who ?state ?p { ?clause prob:subject ?who ; prob:state ?state .
    [] prob:about ?clause ; prob:hasProbability/prob:value ?p } ORDER BY ?who ?state"""
CURVES = {
    "young": wb.Membership("leftshoulder", (30, 60)),
    "old": wb.Membership("rightshoulder", (30, 60)),
}


def ward(letter):
    """Read anew each time, as a file would be."""
    people = "".join(
        f':{letter}{n} a :Person ; :age {20 + 9 * n} ; :mood "{"low" if n % 3 else "high"}" .'
        for n in range(6)
    )
    schema = ":age a owl:DatatypeProperty . :mood a owl:DatatypeProperty ."
    return wb.make_fuzzy(ontology(schema + people), "age", CURVES)


def visits(number):
    return pd.DataFrame({"age": [30, 50, 70 + number], "mood": ["low", f"odd{number}", "high"]})


@dataclass
class Model:
    """What the user has done. States are known by their place, which no renaming changes."""

    ward: str = "a"
    table: int = 0
    accepted: dict = field(default_factory=lambda: {"a": set(), "b": set()})
    fixed: dict = field(default_factory=dict)
    scenarios: dict = field(default_factory=dict)
    finding: int | None = None
    posteriors: set = field(default_factory=set)


class Run:
    def __init__(self, folder, seed):
        onto = ward("a")
        net = wb.bind_network(onto, ["age", "mood"], arcs=[("age", "mood")], population="Person")
        parts = {"ontology": onto, "network": net, "table": visits(0)}
        self.project = wb.Project.create(folder, parts=parts)
        self.rng, self.model, self.names = random.Random(seed), Model(), iter(range(10**6))
        self.past, self.future, self.results = [], [], []

    @property
    def mood(self):
        return [*self.project.network.nodes.values()][1]

    @property
    def review(self):
        return Review(self.project, "completeness", ["who"])

    def state(self):
        project = self.project
        parts = {part: lasting_fingerprint(project.get(part)) for part in project.parts}
        return parts, deepcopy(self.model)

    def rename_state(self):
        node, name = self.mood, f"s{next(self.names)}"
        edit = editing.rename_state(
            self.project.network, node.name, self.rng.choice(node.states), name
        )
        self.project.save(edit.action, network=edit)

    def rename_node(self):
        edit = editing.rename_node(self.project.network, self.mood.name, f"n{next(self.names)}")
        self.project.save(edit.action, network=edit)

    def change_term(self):
        onto = self.project.ontology
        first, (name, curve) = wb.property_states(onto, "age").items()
        if self.rng.random() < 0.5:
            name = f"term{next(self.names)}"
        else:
            curve = replace(curve, parameters=(30, 61 + next(self.names) / 10))
        self.project.revise(ontology=wb.make_fuzzy(onto, "age", dict([first, (name, curve)])))

    def swap_ontology(self):
        self.model.ward = "b" if self.model.ward == "a" else "a"
        self.project.save(ontology=ward(self.model.ward))

    def swap_table(self):
        self.model.table = 1 - self.model.table
        self.project.save(table=visits(self.model.table))

    def accept(self):
        who = EX[f"{self.model.ward}{self.rng.randrange(6)}"]
        self.model.accepted[self.model.ward].add(who)
        rows = pd.DataFrame({"who": [who]})
        self.review.decide(rows, "accepted", lambda row: [(row.who, EX.knows, row.who)])

    def apply(self):
        self.review.apply()

    def fix(self):
        self.model.fixed[self.model.table] = place = self.rng.randrange(2)
        known = wb.project_cases(self.project).fixes["values"].get(self.mood.name, {})
        values = {self.mood.name: known | {f"odd{self.model.table}": self.mood.states[place]}}
        settings = self.project.get("learning", {})
        self.project.save(learning=with_fix(settings, TABLE, "values", values))

    def observe(self):
        self.model.finding = place = self.rng.randrange(2)
        asked = WhatIf.of(self.project, self.project.network)
        asked.observe(self.mood.name, self.mood.states[place]).save(self.project)

    def save_scenario(self):
        name = f"scenario {next(self.names)}"
        self.model.scenarios[name] = place = self.rng.randrange(2)
        finding = {"age": self.project.network.nodes["age"].states[place]}
        save_scenario(self.project, wb.Scenario(name, finding))

    def keep_posteriors(self):
        self.model.posteriors.add(self.model.ward)
        self.project.save(**{POSTERIORS: {self.mood.name: {"blind": True}}})

    def learn(self):
        cases = wb.project_cases(self.project)
        fixes = cases.fixes | {"missing": {self.mood.name: ["unknown"]}}
        net = wb.learn(self.project.network, cases.table, fixes=fixes).network
        self.project.save(network=net)
        self.results.append((net, self.model.table, cases.fixes))
        self.project.keep("learn", len(self.results) - 1, **learning_inputs(net, cases))

    def edit(self):
        before, steps = self.state(), deepcopy(self.project._manifest["undo"])
        self.rng.choice(EDITS)(self)
        if self.project._manifest["undo"] != steps:
            assert len(self.project._manifest["undo"]) == len(steps) + 1
            self.past, self.future = [*self.past, before], []
        else:
            assert self.state()[0] == before[0]

    def travel(self, way, source, destination):
        assert (getattr(self.project, f"{way}_note")() is not None) == bool(source)
        if source:
            destination.append(self.state())
            parts, self.model = source.pop()
            getattr(self.project, way)()
            assert self.state()[0] == parts

    def restart(self):
        parts, _ = self.state()
        self.project = wb.Project(self.project.folder)
        assert self.state()[0] == parts

    def check(self):
        project, model, mood = self.project, self.model, self.mood
        onto, net, cases = project.ontology, project.network, wb.project_cases(project)
        age = net.nodes["age"]
        assert dict(zip(age.states, age.memberships, strict=True)) == wb.property_states(
            onto, "age"
        )
        assert set(self.review.rows("accepted")["who"]) == model.accepted[model.ward]
        assert set(onto.objects(None, EX.knows)) <= model.accepted[model.ward]
        assert {name: each.evidence for name, each in saved_scenarios(project).items()} == {
            name: {"age": age.states[place]} for name, place in model.scenarios.items()
        }
        finding = {} if model.finding is None else {mood.name: mood.states[model.finding]}
        assert WhatIf.of(project, net).evidence == finding
        read = wb.match_columns(net, cases.table, cases.fixes).values
        read = read[read["node"] == mood.name].set_index("value")["state"].dropna().to_dict()
        meant = {"high": 0, "low": 1}
        if model.table in model.fixed:
            meant[f"odd{model.table}"] = model.fixed[model.table]
        assert read == {value: mood.states[place] for value, place in meant.items()}
        current = project.result("learn", **learning_inputs(net, cases)).current
        now = net, model.table, cases.fixes
        assert current is None or self.results[current] == now
        assert current is not None or now not in self.results[-1:]

    def check_download(self):
        onto, net = self.project.ontology, self.project.network
        file = wb.project_ontology(self.project)
        assert wb.extract_network(file) == net
        if self.model.ward in self.model.posteriors:
            fresh = wb.predict(net, wb.case_table(onto, net), [self.mood.name])[self.mood.name]
            expected = fresh.sort_index()[sorted(self.mood.states)].to_numpy().ravel()
            assert wb.sparql(file, POSTERIOR)["p"].tolist() == pytest.approx(expected)
        else:
            assert not any(term.endswith("#hasProbability") for term in file.terms)


EDITS = [
    Run.rename_state,
    Run.rename_node,
    Run.change_term,
    Run.swap_ontology,
    Run.swap_table,
    Run.accept,
    Run.apply,
    Run.fix,
    Run.observe,
    Run.save_scenario,
    Run.keep_posteriors,
    Run.learn,
]


@pytest.mark.parametrize("seed", [1, 2, 9])
def test_undo_restores_every_part_and_nothing_is_stale(tmp_path, seed):
    run = Run(tmp_path, seed)
    for turn in range(60):
        match run.rng.choices(["edit", "undo", "redo", "restart"], [12, 4, 2, 2])[0]:
            case "edit":
                run.edit()
            case "undo":
                run.travel("undo", run.past, run.future)
            case "redo":
                run.travel("redo", run.future, run.past)
            case "restart":
                run.restart()
        run.check()
        if turn % 5 == 4:
            run.check_download()
    while run.past:
        run.travel("undo", run.past, run.future)
