"""Evidence from a sentence-embedding model in ONNX form. Needs the ``embeddings`` extra."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.core.progress import Progress
from workbench.core.sparse import Floats, Ints, stacked
from workbench.core.words import pieces
from workbench.matching.inventory import Sides
from workbench.matching.tuning import Content, Search

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_BATCH = 128
_ROWS_AT_ONCE = 512
_MOST_TOKENS = 48


@dataclass(frozen=True, eq=False)
class Embeddings:
    """A unit vector for the label of each entity of either side."""

    source: Floats
    target: Floats

    def alike(self) -> tuple[Ints, Ints]:
        return stacked(
            [_nearest(self.source, self.target), _nearest(self.target, self.source)[::-1]]
        )

    def compare(self, sources: Ints, targets: Ints) -> Floats:
        parts = np.array_split(np.arange(len(sources)), len(sources) // 20_000 + 1)
        cosines = np.concatenate(
            [np.vecdot(self.source[sources[part]], self.target[targets[part]]) for part in parts]
        )
        return np.interp(cosines, (Content.unrelated, 1), (0, 1)).round(4)


def embed_labels(sides: Sides, model: bool | str | Path, progress: Progress) -> Embeddings:
    """Embed both sides' labels. ``model`` is True for the default, a hub name, or a folder."""
    texts = [" ".join(pieces(label)).lower() for side in sides for label in side.labels]
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    vectors = embed(distinct, DEFAULT_MODEL if model is True else str(model), progress)
    place = {text: row for row, text in enumerate(distinct)}
    return Embeddings(*np.split(vectors[[place[text] for text in texts]], [len(sides[0])]))


def embed(texts: list[str], model: str, progress: Progress) -> Floats:
    """A unit vector for each text: the mean over its tokens."""
    try:
        from onnxruntime import InferenceSession
        from tokenizers import Padding, Tokenizer, Truncation
    except ImportError as error:
        remedy = 'In the checkout, run: pip install ".[embeddings]"'
        raise WorkbenchError(f"Matching by meaning needs an extra. {remedy}") from error
    words, weights = _model_files(model)
    try:
        tokenizer = Tokenizer.from_file(words).compile()
        session = InferenceSession(weights, providers=["CPUExecutionProvider"])
    except Exception as error:  # Both libraries raise classes of no narrower kind.
        raise UnreadableFile(model, f"it is not an ONNX sentence model ({error}).") from error
    padding, truncation = Padding(), Truncation(_MOST_TOKENS)
    vectors = []
    for start in range(0, len(texts), _BATCH):
        progress(0.1 * start / len(texts), "Embedding names")
        encoded = tokenizer.encode_batch(
            texts[start : start + _BATCH], padding=padding, truncation=truncation
        )
        ids = np.array([text.ids for text in encoded], np.int64)
        mask = np.array([text.attention_mask for text in encoded], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {item.name: inputs[item.name] for item in session.get_inputs()}
        tokens = session.run(None, wanted)[0]
        sums = np.einsum("btd,bt->bd", tokens, mask.astype(np.float32))
        vectors.append(sums / np.linalg.norm(sums, axis=1, keepdims=True))
    return np.concatenate(vectors) if vectors else np.zeros((0, 1), np.float32)


def _model_files(model: str) -> tuple[str, str]:
    """The paths of the tokenizer and of the weights."""
    if (folder := Path(model).expanduser()).is_dir():
        nested = folder / "onnx" / "model.onnx"
        weights = nested if nested.exists() else folder / "model.onnx"
        return str(folder / "tokenizer.json"), str(weights)
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(model, "tokenizer.json"), hf_hub_download(model, "onnx/model.onnx")
    except (OSError, ValueError) as error:
        reason = f"it is neither a folder nor an ONNX model that the hub can deliver ({error})."
        raise UnreadableFile(model, reason) from error


def _nearest(own: Floats, other: Floats) -> tuple[Ints, Ints]:
    count, found = min(Search.embeddings, len(other)), []
    for start in range(0, len(own) if count else 0, _ROWS_AT_ONCE):
        cosines = own[start : start + _ROWS_AT_ONCE] @ other.T
        best = np.argpartition(cosines, -count, axis=1)[:, -count:]
        found.append((np.repeat(np.arange(len(best)), count) + start, best.ravel()))
    return stacked(found)
