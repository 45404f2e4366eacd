"""What to do: the best action, where it tips, what is worth testing, and the costs behind it."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.bayes.analysis.outcome import chance
from workbench.bayes.decisions.actions import actions_of, set_actions
from workbench.bayes.decisions.plan import Plan, decide
from workbench.bayes.decisions.testing import next_tests
from workbench.bayes.decisions.tipping import tipping_points
from workbench.bayes.editing import change_node
from workbench.bayes.inference.causes import acted_on
from workbench.bayes.inference.question import intervene
from workbench.bayes.model.network import Network
from workbench.project.questions import WhatIf
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, draft_grid, grid
from workbench.ui.controls.numbers import typed_number
from workbench.ui.text import md
from workbench.ui.what_if import analyses
from workbench.ui.what_if.state import answer_to, current

_MOST_SITUATIONS = 500
_TITLES = {"best": "Best option", "expected_utility": "Utility to come", "margin": "Lead"}


def panel(question: WhatIf) -> None:
    net = question.network
    if not net.decision_nodes:
        st.write("Name what could be done and what each would cost, and this says which to choose.")
        _costs_editor(question)
    elif actions_of(net) is None:
        _plan(decide(*_case(question), method=question.scenario.method), net)
    else:
        with widgets.problems_shown():
            _advice(question)
        with st.expander("Actions and their costs"):
            _costs_editor(question)


def _case(question: WhatIf) -> tuple[Network, Any]:
    """The network with the interventions built in, and the findings."""
    if question.scenario.interventions and not acted_on(question.network):
        answer_to(question)  # It refuses to intervene along arcs that are not known to be causes.
    return intervene(question.network, question.scenario.interventions), question.evidence


def _advice(question: WhatIf) -> None:
    (net, evidence), method = _case(question), question.scenario.method
    actions = actions_of(net)
    state = question.state if actions and actions.node.name == question.target else None
    plan = decide(net, evidence, method=method)
    if plan.decision is None:
        st.markdown(f"**{md(plan.summary)}**")
        return
    tipping = session.cached(tipping_points)(net, evidence, state, method=method)
    st.markdown(f"**{md(plan.advice)}** {md(tipping.summary)}")
    left, right = st.columns(2)
    with left:
        widgets.chart(tipping.figure(), "what_if:costs chart")
    with right:
        costs = plan.table.assign(cost=0 - plan.table["expected_utility"]).sort_values("cost")
        shown: dict[str, Any] = {
            "option": "Action",
            "cost": st.column_config.NumberColumn("Expected cost", format="%.4g"),
        }
        st.dataframe(costs[list(shown)], column_config=shown, hide_index=True)
        measured = tipping.table[tipping.table["state"] == ""]
        entered = measured[measured["now"].notna()]
        for row in (entered if len(entered) else measured[:6]).itertuples():
            at = f"{row.at:.4g} {row.unit}".strip()
            now = f" It is {row.now:.4g}." if len(entered) else ""
            st.caption(md(f"{row.label}: {row.below} just below {at}, {row.above} above.{now}"))


def _costs_editor(question: WhatIf) -> None:
    actions = actions_of(question.network)
    node = actions.node if actions else question.network.nodes[question.target]
    rows: list[list[Any]] = [[name, *[None] * len(node.states)] for name in ("act", "wait")]
    if actions:
        pairs = zip(actions.decision.states, (actions.costs + 0).tolist(), strict=True)
        rows = [[name, *costs] for name, costs in pairs]
    st.caption(
        f"What each action costs, in harm or money, if {md(node.title)} turns out so. A benefit is "
        "a negative cost. Delete an action's name to remove it."
    )
    columns = [Column("Action", str.strip, optional=True)]
    columns += [Column(f"Cost if {state}", typed_number, optional=True) for state in node.states]
    sheet = draft_grid("Costs", columns, rows, f"what_if:costs {node.name}", growing=True)
    unit = f"what_if:cost unit {actions and actions.unit}", actions.unit if actions else ""

    def save() -> None:
        kept = [row for row in sheet.rows if row[0]]
        costs = pd.DataFrame([r[1:] for r in kept], [r[0] for r in kept], list(node.states), float)
        net = set_actions(current().network, costs, node.name, unit=fields.drafted(*unit))
        session.edit("Change the actions and their costs", network=net)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.text("Unit of the costs", *fields.draft(*unit), width=220)
        widgets.action("Save costs", save, type="primary")


def next_test(question: WhatIf) -> None:
    """With a decision, tests are weighed against their costs; without, by what they would say."""
    if not (question.network.decisions and question.network.utilities):
        analyses.next_test(question)
        return
    tests = session.cached(next_tests)(*_case(question), method=question.scenario.method)
    analyses.show(tests)
    nodes = [
        node for name, node in question.network.nodes.items() if name in {*tests.table["node"]}
    ]

    def save(cells: dict[Place, float]) -> None:
        net = current().network
        for (row, _), cost in cells.items():
            net = change_node(net, nodes[row].name, cost=cost).network
        session.edit("Change the cost of a test", network=net)

    if nodes:
        with st.expander("What the tests cost"):
            columns = [Column("Test"), Column("Cost", partial(typed_number, least=0))]
            key = f"what_if:test costs {[node.name for node in nodes]}"
            grid("Test costs", columns, [[node.title, node.cost] for node in nodes], save, key)
    if not acted_on(question.network):
        with st.expander("What would say most, whatever is decided"):
            analyses.next_test(question)


def _plan(plan: Plan, net: Network) -> None:
    st.markdown(f"**{md(plan.summary)}**")
    if plan.action is not None:
        shown = {"option": "Option", "expected_utility": "Expected utility"}
        st.dataframe(plan.table[list(shown)], column_config=shown, hide_index=True)
    for name, policy in plan.policies.items():
        if name == plan.decision and plan.action is not None:
            continue
        met = policy[policy["probability"] > 0].nlargest(_MOST_SITUATIONS, "probability")
        reads = [net.diagram[str(each)].title for each in policy.index.names if each is not None]
        st.markdown(
            f"{'First' if name == plan.decision else 'Then'} **{md(net.diagram[name].title)}**"
        )
        table = met.assign(probability=met["probability"].map(chance))
        table = table.rename(columns=_TITLES | {"probability": "How often"})
        if reads:
            table = table.rename_axis([f"If {title} is" for title in reads])
        st.dataframe(table, hide_index=not reads)
