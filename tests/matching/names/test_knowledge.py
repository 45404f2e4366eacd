"""The optional sources of knowledge."""

import json

import numpy as np
import pytest

import workbench as wb
from tests.matching.pairs import both, classes, labelled, matched
from tests.turtle import ontology

_SYNSETS = {
    "noun": [
        "00000001 06 n 02 sofa 0 couch 0 000 | a seat",
        "00000002 17 n 01 moon 0 000 | a satellite",
        "00000003 06 n 02 lift 0 moving_cabin 0 000 | it rises",
    ],
    "adj": ["00000001 01 a 01 lunar(a) 0 001 \\ 00000002 n 0101 | of the moon"],
    "verb": [],
}


@pytest.fixture
def wordnet(tmp_path):
    for part, lines in _SYNSETS.items():
        index = [
            f"{lemma.partition('(')[0]} {fields[2]} 1 0 1 0 {fields[0]}"
            for fields in map(str.split, lines)
            for lemma in fields[4 : 4 + 2 * int(fields[3]) : 2]
        ]
        (tmp_path / f"data.{part}").write_text("\n".join(["  1 A licence.", *lines]))
        (tmp_path / f"index.{part}").write_text("\n".join(index))
    return tmp_path


def test_wordnet_gives_synonyms_adjectives_and_phrases(wordnet):
    sides = classes("LeatherSofa MoonCrater Lift"), classes("LeatherCouch LunarCrater MovingCabin")
    assert matched(*sides) == set()
    assert matched(*sides, wordnet=wordnet) == {
        ("LeatherSofa", "LeatherCouch"),
        ("MoonCrater", "LunarCrater"),
        ("Lift", "MovingCabin"),
    }


def test_a_wrong_or_damaged_wordnet_folder_is_named(wordnet):
    sides = classes("Sofa"), classes("Couch")
    with pytest.raises(wb.WorkbenchError, match=r"data\.noun"):
        matched(*sides, wordnet=wordnet / "absent")
    (wordnet / "data.noun").write_text("00000001 06 n")
    with pytest.raises(wb.WorkbenchError, match="damaged"):
        matched(*sides, wordnet=wordnet)


def test_a_background_ontology_mediates():
    background = ontology(':x1 a owl:Class ; rdfs:label "aubergine", "eggplant" .')
    matching = wb.match(*both(classes("Aubergine"), classes("Eggplant")), background=background)
    assert len(matching) == 1
    assert "background ontology" in matching.table.reasons[0]


def paraphrases(model):
    ontologies = both(labelled("movie", "bicycle"), labelled("bike", "film", "volcano"))
    assert wb.match(*ontologies).candidates.empty
    best = wb.match(*ontologies, embeddings=model).candidates.head(2)
    return set(zip(best.source_label, best.target_label, strict=True))


def test_a_model_in_a_folder_finds_paraphrases(tmp_path):
    onnx = pytest.importorskip("onnx")
    meanings = {"[UNK]": 0, "movie": 1, "film": 1, "bicycle": 2, "bike": 2, "volcano": 3}
    ids = {word: place for place, word in enumerate(meanings)}
    words = {"type": "WordPiece", "vocab": ids, "unk_token": "[UNK]"}
    words |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {"version": "1.0", "added_tokens": [], "model": words}
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    model = onnx.parser.parse_model("""<ir_version: 8, opset_import: ["": 17]>
        look_up (int64[B, T] input_ids) => (float[B, T, 4] out) { out = Gather(table, input_ids) }
    """)
    table = np.eye(4, dtype=np.float32)[list(meanings.values())]
    model.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    onnx.save(model, tmp_path / "model.onnx")
    assert paraphrases(tmp_path) == {("movie", "film"), ("bicycle", "bike")}


@pytest.mark.hub
def test_the_default_model_finds_paraphrases():
    pytest.importorskip("onnxruntime")
    try:
        assert paraphrases(True) == {("movie", "film"), ("bicycle", "bike")}
    except wb.WorkbenchError as error:
        if "the hub can deliver" not in str(error):
            raise
        pytest.skip(f"needs the Hugging Face hub: {error}")


def test_a_folder_without_a_model_is_named(tmp_path):
    pytest.importorskip("onnxruntime")
    with pytest.raises(wb.WorkbenchError, match="not an ONNX sentence model"):
        matched(classes("Sofa"), classes("Couch"), embeddings=tmp_path)
