"""DINOv2-small as an ONNX graph, built from its published weights (Oquab and others, 2023)."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

PATCH, WIDTH, HEADS, BLOCKS = 14, 384, 6, 12
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
CONTRIB = "com.microsoft"

Array = NDArray[Any]


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Array) -> str:
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, x: str, weight: Array, bias: Array) -> str:
        """x @ weight.T + bias."""
        return self.op("DynamicQuantizeMatMul", x, *_quantised(weight), bias, domain=CONTRIB)

    def attention(self, x: str, weight: Array, bias: Array) -> str:
        """Self-attention. Queries, keys and values come from one product, so `x` is quantised once."""
        x_whole, x_scale, x_zero = outputs = [f"{x}.{part}" for part in ("whole", "scale", "zero")]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [x], outputs))
        whole, scale, zero = _quantised(weight)
        inputs = x_whole, whole, bias, x_scale, scale, "", x_zero, zero  # no mask
        return self.op("QAttention", *inputs, num_heads=HEADS, domain=CONTRIB)


def _quantised(weight: Array) -> tuple[Array, Array, Array]:
    """The transposed weights as int8, with a scale and a zero point for each output channel."""
    scale = np.abs(weight).max(axis=1) / 127
    return np.round(weight / scale[:, None]).astype(np.int8).T, scale, np.zeros(len(scale), np.int8)


def build_graph(weights_path: Path, cells: int) -> bytes:
    """Input `patches`, (1, cells², 14·14·3) from 0 to 255. Output (1, 1 + cells², 384), the class token first."""
    weights, graph = load_file(weights_path), _Graph()

    def pair(name: str) -> tuple[Array, Array]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def norm(x: str, name: str) -> str:
        return graph.op("LayerNormalization", x, *pair(name), epsilon=1e-6)

    def residual(x: str, y: str, name: str, layer_scale: str) -> str:
        (weight, bias), scale = pair(name), weights[f"{layer_scale}.lambda1"]
        return graph.op("Add", x, graph.linear(y, weight * scale[:, None], bias * scale))

    x = _embed(graph, weights, cells)
    for block in (f"encoder.layer.{number}" for number in range(BLOCKS)):
        parts = [pair(f"{block}.attention.attention.{part}") for part in ("query", "key", "value")]
        y = graph.attention(norm(x, f"{block}.norm1"), *map(np.concatenate, zip(*parts, strict=True)))
        x = residual(x, y, f"{block}.attention.output.dense", f"{block}.layer_scale1")
        y = graph.op("Gelu", graph.linear(norm(x, f"{block}.norm2"), *pair(f"{block}.mlp.fc1")), domain=CONTRIB)
        x = residual(x, y, f"{block}.mlp.fc2", f"{block}.layer_scale2")
    tokens = norm(x, "layernorm")

    inputs = [helper.make_tensor_value_info("patches", TensorProto.FLOAT, (1, cells**2, PATCH**2 * 3))]
    outputs = [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, (1, 1 + cells**2, WIDTH))]
    body = helper.make_graph(graph.nodes, "dinov2-small", inputs, outputs, graph.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
    return helper.make_model(body, opset_imports=opsets, ir_version=9).SerializeToString()


def _embed(graph: _Graph, weights: dict[str, Array], cells: int) -> str:
    """The patch embedding, with colour normalisation and positions folded in, after the class token."""
    kernel = weights["embeddings.patch_embeddings.projection.weight"].transpose(0, 2, 3, 1) / DEVIATION
    bias = weights["embeddings.patch_embeddings.projection.bias"] - (kernel * MEAN).sum(axis=(1, 2, 3))
    positions = weights["embeddings.position_embeddings"][0]
    trained = round((len(positions) - 1) ** 0.5)
    planes = positions[1:].T.reshape(WIDTH, trained, trained)
    resized = np.stack([cv2.resize(plane, (cells, cells), interpolation=cv2.INTER_CUBIC).ravel() for plane in planes])
    patches = graph.op("Add", graph.op("MatMul", "patches", kernel.reshape(WIDTH, -1).T / 255), resized.T + bias)
    return graph.op("Concat", weights["embeddings.cls_token"] + positions[0], patches, axis=1)
