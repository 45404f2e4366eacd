"""However a stored network is damaged, reading it gives a network or a plain error."""

import random
from contextlib import suppress
from functools import cache

import pytest

import workbench as wb
from tests.bridge.storage.test_fukushige import NEUROLOGY, ONCOLOGY
from tests.bridge.storage.test_uofbn import CONFERENCE, DOMAIN, JOURNAL
from tests.bridge.storage.test_writing import EMPTY, odd_network
from tests.turtle import ontology
from workbench.bridge.storage.vocabulary import PROB, UOFBN

ROUNDS = 60


@cache
def samples():
    stored = [wb.embed_network(EMPTY, odd_network(), vocabulary=name) for name in ("uofbn", "prob")]
    return [*stored, ontology(DOMAIN + JOURNAL), ontology(DOMAIN + CONFERENCE), ONCOLOGY, NEUROLOGY]


@pytest.mark.parametrize("sample", range(6))
def test_only_plain_errors_escape(sample):
    whole = [t for t in samples()[sample].triples() if t[0] not in UOFBN and t[0] not in PROB]
    dice, survived = random.Random(sample), 0
    for _ in range(ROUNDS):
        triples = list(whole)
        for _ in range(dice.randint(1, 3)):
            subject, predicate, value = triples.pop(dice.randrange(len(triples)))
            other = dice.choice(whole)
            changes = [(subject, predicate, other[2]), (other[0], predicate, value), other]
            triples.append(dice.choice(changes))
        onto = wb.Ontology.from_triples(triples)
        with suppress(wb.WorkbenchError):
            wb.case_table(onto, wb.merge_networks(onto).network)
            survived += 1
    assert 0 < survived < ROUNDS
