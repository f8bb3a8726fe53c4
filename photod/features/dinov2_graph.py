"""DINOv2-small as an ONNX graph, built from its published weights (Oquab and others, 2023)."""

from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from photod.features.graph import CONTRIB, Graph, Weights

PATCH, WIDTH, HEADS, BLOCKS = 14, 384, 6, 12
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def write_graph(weights_path: Path, file: BinaryIO, cells: int) -> None:
    """Input `patches`, (1, cells², 14·14·3) from 0 to 255. Output (1, 1 + cells², 384), the class token first."""
    weights, graph = Weights(weights_path), Graph(file)

    def norm(x: str, name: str) -> str:
        return graph.norm(x, *weights.layer(name))

    def residual(x: str, y: str, name: str, layer_scale: str) -> str:
        (weight, bias), scale = weights.layer(name), weights[f"{layer_scale}.lambda1"]
        return graph.op("Add", x, graph.linear(y, weight * scale[:, None], bias * scale))

    x = _embed(graph, weights, cells)
    for block in (f"encoder.layer.{number}" for number in range(BLOCKS)):
        parts = (f"{block}.attention.attention.{part}" for part in ("query", "key", "value"))
        y = graph.attention(norm(x, f"{block}.norm1"), *weights.layer(*parts), HEADS)
        x = residual(x, y, f"{block}.attention.output.dense", f"{block}.layer_scale1")
        y = graph.linear(norm(x, f"{block}.norm2"), *weights.layer(f"{block}.mlp.fc1"))
        x = residual(x, graph.op("Gelu", y, domain=CONTRIB), f"{block}.mlp.fc2", f"{block}.layer_scale2")
    graph.finish("dinov2-small", "patches", (1, cells**2, PATCH**2 * 3), norm(x, "layernorm"))


def _embed(graph: Graph, weights: Weights, cells: int) -> str:
    """The patch embedding, with colour normalisation and positions folded in, after the class token."""
    kernel = weights["embeddings.patch_embeddings.projection.weight"].transpose(0, 2, 3, 1) / DEVIATION
    bias = weights["embeddings.patch_embeddings.projection.bias"] - (kernel * MEAN).sum(axis=(1, 2, 3))
    positions = weights["embeddings.position_embeddings"][0]
    trained = round((len(positions) - 1) ** 0.5)
    planes = positions[1:].T.reshape(WIDTH, trained, trained)
    resized = np.stack([cv2.resize(plane, (cells, cells), interpolation=cv2.INTER_CUBIC).ravel() for plane in planes])
    patches = graph.op("Add", graph.op("MatMul", "patches", kernel.reshape(WIDTH, -1).T / 255), resized.T + bias)
    return graph.op("Concat", weights["embeddings.cls_token"] + positions[0], patches, axis=1)
