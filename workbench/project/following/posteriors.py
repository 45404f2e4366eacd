"""Posteriors inside the ontology, from a file or a program, never outlive what gave them."""

from workbench.project.following.step import Draft

POSTERIORS = "posteriors"


def follow(draft: Draft, revised: set[str]) -> None:
    """An edit of the network or the ontology takes them out, and notes which they were.

    The download then writes them afresh, as it does those that are kept in the app.
    """
    edited = "ontology" in revised & draft.given or (
        "network" in draft.given and "ontology" not in draft.given
    )
    if not edited or (onto := draft.after("ontology")) is None:
        return
    from workbench.bridge.probable_statements import without_posteriors

    bare, written = without_posteriors(onto)
    if written:
        draft.parts["ontology"] = bare
        draft.parts[POSTERIORS] = written | (draft.after(POSTERIORS) or {})
        revised.add("ontology")
        draft.remarks.append(
            "The posteriors in the ontology would now be out of date. They are taken out, and "
            "worked out afresh for each download."
        )
