"""Writing the default classifier in 8 bits, and reading it back to train it further."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from stress.classify.methods import CLASSIFIER, Method
from stress.errors import LexstressError
from stress.recipe.training.export import export_onnx, quantise
from stress.recipe.training.word_classifier.network import Ensemble, WordNetwork


def save_ensemble(ensemble: Ensemble, path: Path) -> None:
    """Write the network as `WholeWordClassifier` reads it."""
    inputs, outputs = {"syllables": torch.zeros(2, 3, len(ensemble.mean))}, ["word", "phrase"]
    export_onnx(ensemble, path, inputs, outputs, dict.fromkeys([*inputs, *outputs], (0, 1)))
    _name_matrices(path)
    quantise(path)


def load_classifier_weights(folder: Path, method: Method) -> Ensemble:
    """Return a model folder's network, with its matrices as rounded to 8 bits."""
    stored = {
        tensor.name: numpy_helper.to_array(tensor).copy()
        for tensor in onnx.load(folder / CLASSIFIER, load_external_data=False).graph.initializer
    }
    if "mean" not in stored:
        raise LexstressError(f"{folder}: its classifier cannot be trained further; use a newer one")
    columns = len(stored["mean"])
    members = [
        WordNetwork(columns, method["width"], method["dropout"]) for _ in range(method["members"])
    ]
    ensemble = Ensemble(members, stored["mean"], stored["scale"])

    def weights(name: str) -> np.ndarray:
        if name in stored:
            return stored[name]
        return (stored[f"{name}_quantized"] * stored[f"{name}_scale"]).T

    ensemble.load_state_dict(
        {name: torch.from_numpy(weights(name)) for name in ensemble.state_dict()}
    )
    return ensemble.eval()


def _name_matrices(path: Path) -> None:
    """The exporter numbers each layer's matrix, but keeps the name of the bias added after it."""
    model = onnx.load(path)
    matrices = {tensor.name: tensor for tensor in model.graph.initializer}
    products = {node.output[0]: node for node in model.graph.node if node.op_type == "MatMul"}
    for bias, product in (node.input for node in model.graph.node if node.op_type == "Add"):
        if product in products and bias.endswith(".bias"):
            matrix = matrices[products[product].input[1]]
            matrix.name = products[product].input[1] = bias.removesuffix("bias") + "weight"
    onnx.save(model, path)
