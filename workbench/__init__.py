"""A workbench for knowledge that is both vague and uncertain.

Each public name is imported on first use, so ``import workbench`` costs nothing.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "core.errors": ["WorkbenchError"],
    "tables": ["load_table"],
    "tables.writing": ["save_table"],
    "ontology.sparql": ["sparql"],
    "ontology.store": ["Ontology"],
    "ontology.files.writing": ["save_ontology"],
    "fuzzy.fuzzifying": ["make_fuzzy"],
    "fuzzy.loading": ["load_ontology"],
    "fuzzy.membership": ["Membership", "Modifier"],
    "fuzzy.partitions": ["propose_partition"],
    "fuzzy.plots": ["plot_memberships"],
    "reasoning.reasoner": ["Reasoner"],
    "fuzzy.states": ["property_states"],
    "bayes.analysis.answer": ["answer"],
    "bayes.analysis.comparison": ["compare_methods", "compare_scenarios"],
    "bayes.analysis.contributions": ["contributions"],
    "bayes.analysis.explanation": ["most_probable_explanation"],
    "bayes.analysis.information": ["next_observations"],
    "bayes.analysis.response": ["response_curve", "response_surface"],
    "bayes.analysis.sensitivity": ["tornado"],
    "bayes.columns": ["match_columns", "row_evidence"],
    "bayes.model.crisp": ["crisp_network"],
    "bayes.diagnostics.checks": ["diagnose"],
    "bayes.model.diagram": ["draw_network"],
    "bayes.inference.evidence": ["Not", "Term"],
    "bayes.formats.pgmpy_models": ["from_pgmpy", "to_pgmpy"],
    "bayes.formats": ["load_network", "save_network"],
    "bayes.inference.query": ["query"],
    "bayes.learning": ["learn"],
    "bayes.model.network": ["Binding", "Network", "Node"],
    "bayes.inference.prediction": ["predict"],
    "bayes.inference.scenario": ["Scenario"],
    "bayes.structure.suggestion": ["review_table", "suggest_network", "suggest_states"],
    "bayes.table_editing": ["noisy_or", "normalise", "rebalance"],
    "bayes.diagnostics.validation": ["cross_validate"],
    "fca.implications": ["implications", "near_implications"],
    "completeness.report": ["check_completeness"],
    "fca.context": ["Context"],
    "fca.diagrams": ["lattice_diagram", "lattices_around"],
    "fca.formats": ["load_context", "save_context"],
    "fca.lattices": ["iceberg", "lattice"],
    "completeness.overview": ["check_ontology", "compare_versions"],
    "completeness.contexts.relations": ["relation_context"],
    "matching.alignment": ["Alignment"],
    "matching.formats.bridge_axioms": ["bridge_axioms"],
    "matching.evaluation": ["evaluate_alignment"],
    "matching.formats": ["load_alignment", "save_alignment"],
    "matching.matcher": ["Matcher", "match"],
    "matching.plots": ["draw_alignment"],
    "axioms.counting.counts": ["count_axioms"],
    "axioms.learner": ["learn_axioms"],
    "bridge.bayesowl.fitting": ["taxonomy_network"],
    "bridge.bayesowl.targets": ["load_probabilities"],
    "bridge.binding.building": ["bind_by_name", "bind_network"],
    "bridge.binding.candidates": ["candidate_nodes"],
    "bridge.binding.cases": ["case_table", "individual_evidence"],
    "bridge.storage.writing": ["embed_network"],
    "bridge.storage.extraction": ["extract_network", "merge_networks"],
    "bridge.binding.rebinding": ["rebind_network"],
    "bridge.probable_statements": ["state_axiom", "write_posteriors"],
    "bridge.individual_queries": [
        "relation_probability",
        "state_probability",
        "type_probability",
        "value_probability",
    ],
    "project.learning": ["project_cases"],
    "project.project": ["Project"],
    "project.report.page": ["save_report"],
    "project.workspace": ["Workspace"],
    "examples.example": ["load_example"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"workbench.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
