"""Export small random networks with the real tools, and record what those tools compute.

Run it in this folder, with torch, onnxscript, brevitas, onnxoptimizer and skl2onnx installed.
"""

import json
from pathlib import Path

import brevitas.nn as quantised
import numpy as np
import onnx
import torch
from brevitas import export, quant
from skl2onnx import to_onnx
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn

torch.manual_seed(0)
ROWS = np.random.default_rng(0).normal(size=(24, 4)).round(2)
BATCH = torch.tensor(ROWS, dtype=torch.float32)
answers = {"rows": ROWS.tolist()}


class Function(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def network(*layers):
    model = nn.Sequential(*layers)
    for layer in layers:
        if isinstance(layer, nn.BatchNorm1d):
            layer.weight.data.normal_()  # Some gains are negative.
    for _ in range(5):
        model(BATCH)
    return model.eval()


def keep(name, model, results):
    """Without the exporter's stack traces."""
    for part in (model, model.graph, *model.graph.node):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    onnx.save(model, f"{name}.onnx")
    answers[name] = results.tolist()


def from_torch(name, model, write, rows=1, **options):
    write(model, (BATCH[:rows],), f"{name}.onnx", **options)
    keep(name, onnx.load(f"{name}.onnx"), model(BATCH).detach().numpy().astype(float).round(6))
    Path(f"{name}.onnx.data").unlink(missing_ok=True)


def binary():
    return quantised.QuantIdentity(quant.SignedBinaryActPerTensorConst, min_val=-1.0, max_val=1.0)


smooth = network(
    Function(lambda x: x.view(x.size(0), -1)),
    *(nn.Linear(4, 5), nn.BatchNorm1d(5), nn.ReLU(), nn.Dropout()),
    *(nn.Linear(5, 4), nn.LeakyReLU(0.1), nn.Linear(4, 4), nn.Tanh()),
    *(nn.Linear(4, 3), nn.Softmax(1)),
)
from_torch("torch_smooth", smooth, torch.onnx.export, rows=3)
signs = network(
    *(nn.Linear(4, 5), nn.BatchNorm1d(5), Function(lambda x: torch.where(x >= 0, 1.0, -1.0))),
    *(nn.Linear(5, 5), nn.Hardtanh(), Function(lambda x: x + (x.sign() - x).detach())),
    nn.Linear(5, 3),
)
from_torch("torch_signs", signs, torch.onnx.export, dynamo=False)
one_bit = {"weight_quant": quant.SignedBinaryWeightPerTensorConst}
binarised = network(
    *(binary(), quantised.QuantLinear(4, 7, False, **one_bit), nn.BatchNorm1d(7)),
    *(binary(), quantised.QuantLinear(7, 3, False, **one_bit)),
)
from_torch("brevitas_binary", binarised, export.export_qonnx, dynamo=True)
few_bits = network(
    quantised.QuantIdentity(bit_width=4, return_quant_tensor=True),
    quantised.QuantLinear(4, 5, True, weight_bit_width=3, bias_quant=quant.Int32Bias),
    *(nn.BatchNorm1d(5), quantised.QuantReLU(bit_width=2)),
    quantised.QuantLinear(5, 3, True, weight_scaling_per_output_channel=True),
)
from_torch("brevitas_qonnx", few_bits, export.export_qonnx, dynamo=False)
from_torch("brevitas_qcdq", few_bits, export.export_onnx_qcdq, dynamo=False)

two, three = np.where(ROWS[:, 0] > ROWS[:, 1], "yes", "no"), 2 * ROWS[:, :3].argmax(axis=1) + 1
scaled_mlp = make_pipeline(StandardScaler(), MLPClassifier((4,), max_iter=900, random_state=0))
for name, model, labels in [
    ("sklearn_perceptron", Perceptron(), two),
    ("sklearn_logistic", LogisticRegression(), three),
    ("sklearn_mlp_two", scaled_mlp, two),
    ("sklearn_mlp_three", scaled_mlp, three),
]:
    model.fit(ROWS, labels)
    keep(name, to_onnx(model, ROWS[:1].astype(np.float32)), model.predict(ROWS).astype(str))

lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in answers.items())
Path("answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
