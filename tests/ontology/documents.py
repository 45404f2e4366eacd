"""Ontologies from text and through files, and what they state."""

import workbench as wb
from workbench.core.files import named_bytes
from workbench.ontology.axioms.statements import document, plain
from workbench.ontology.files.writing import ontology_bytes


def loaded(text, name="any.owl"):
    return wb.load_ontology(named_bytes(name, text.encode() if isinstance(text, str) else text))


def reloaded(onto, suffix):
    return loaded(ontology_bytes(onto, suffix), f"saved{suffix}")


def said(onto):
    return {(plain(claim), annotations) for claim, annotations in document(onto).statements}


def notes(onto):
    return wb.reading_report(onto).table[["place", "action"]].to_numpy().tolist()
