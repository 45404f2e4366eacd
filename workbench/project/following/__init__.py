"""What follows from an edit in the project's other parts, and is saved in the same step."""

from collections.abc import Collection, Mapping
from typing import Any

from workbench.project.following import belonging, fuzzy_terms, posteriors, renaming
from workbench.project.following.step import Draft, Getter


def completed(
    get: Getter, changes: Mapping[str, Any], revised: Collection[str], edit: object = None
) -> Draft:
    """The step that these changes make. ``edit`` is what was given as the network."""
    draft = Draft(get, dict(changes))
    posteriors.follow(draft, revised := set(revised))
    belonging.follow(draft, revised)
    renaming.follow(draft, edit)
    fuzzy_terms.follow(draft)
    return draft
