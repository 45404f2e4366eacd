"""What an ontology's names teach about its words, in made-up words that no list could hold."""

import pytest
from scipy import sparse

from workbench.core.sparse import from_cells
from workbench.ontology.naming.modifiers import Modifiers


def learned(*lines):
    """Each line is "name = synonym < parent < other parent"."""
    parts = [line.split(" < ") for line in lines]
    names = [[tuple(name.split()) for name in part[0].split(" = ")] for part in parts]
    place = {" ".join(known[0]): at for at, known in enumerate(names)}
    links = [(at, place[parent]) for at, part in enumerate(parts) for parent in part[1:]]
    return Modifiers(names, from_cells(*zip(*links, strict=True), (len(names),) * 2))


FAMILIES = [
    "top",
    *(f"{head} < top" for head in ("ka", "lo", "mi")),
    *(f"{word} {head} < {head}" for word in ("zig", "zag", "wee") for head in ("ka", "lo", "mi")),
]


def test_words_that_keep_siblings_apart_exclude_each_other():
    words = learned(*FAMILIES)
    assert words.opposition(("zig", "new"), ("zag", "new")) == 0.75
    assert words.opposition(("zig", "new"), ("unseen", "new")) == 0
    assert words.opposition(("zig", "zag", "new"), ("zag", "new")) == 0


def test_a_class_of_both_kinds_is_one_exception_however_many_lie_under_it():
    both = ["odd < zig ka < wee ka", *(f"odd{n} < odd" for n in range(9))]
    words = learned(*FAMILIES, *both)
    assert words.opposition(("zig",), ("wee",)) == 0.5
    assert words.opposition(("zig",), ("zag",)) == 0.75


def test_each_added_word_points_its_own_way():
    words = learned(
        "top",
        *(f"{head} group < top" for head in ("ka", "lo")),
        *(f"{head} = {head} thing < {head} group" for head in ("ka", "lo")),
        *(f"zig {head} < {head}" for head in ("ka", "lo")),
        *(f"un {head} < top" for head in ("ka", "lo")),
    )
    assert words.pointing(("zig", "new"), ("new",)).narrower > 0.8
    assert words.pointing(("new", "group"), ("new",)).broader > 0.7
    assert words.pointing(("new", "thing"), ("new",)).same > 0.7
    assert words.pointing(("un", "new"), ("new",)).beside > 0.7
    assert words.pointing(("zig", "new", "thing"), ("new",)).same < 0.2
    assert words.tells_apart("zig") > 0.6 > words.tells_apart("thing")


@pytest.mark.parametrize("names", [[], [[]], [[()], [("ka",)]]])
def test_nothing_to_learn_from_leaves_a_longer_name_narrower(names):
    words = Modifiers(names, sparse.csr_array((len(names),) * 2, dtype=bool))
    assert words.opposition(("ka",), ("lo",)) == words.tells_apart("ka") == 0
    assert words.pointing(("zig", "ka"), ("ka",)).narrower > 0.5
