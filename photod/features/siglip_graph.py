"""SigLIP 2's two towers as ONNX graphs, built from its published weights (Tschannen and others, 2025)."""

from collections.abc import Callable
from typing import BinaryIO

import numpy as np

from photod.features.graph import CONTRIB, Array, Graph, Weights
from photod.features.siglip import CELLS, PATCH, TOKENS, VOCABULARY
from photod.features.word_embedding import WIDTH, embeddings_to_bytes

HEADS, BLOCKS = 12, 12
OUTLIER_BLOCK = 5  # its MLP makes a few values so large that one scale for all would round the rest to nothing
TABLE_ROWS_AT_ONCE = 8000

Linear = Callable[[str, Array, Array], str]


def write_picture_tower(weights: Weights, graph: Graph) -> None:
    """Input `patches`, (1, 196, 16·16·3) from 0 to 255. Output (1, 1, 768)."""
    kernel, bias = weights.layer("vision_model.embeddings.patch_embedding")
    kernel = kernel.transpose(0, 2, 3, 1).reshape(WIDTH, -1)
    offsets = weights["vision_model.embeddings.position_embedding.weight"] + bias - kernel.sum(axis=1)
    x = graph.op("Add", graph.op("MatMul", "patches", kernel.T / 127.5), offsets)  # the model takes -1 to 1
    for number in range(BLOCKS):
        block = f"vision_model.encoder.layers.{number}"
        y = graph.norm(x, *weights.layer(f"{block}.layer_norm1"))
        y = graph.attention(y, *weights.layer(*(f"{block}.self_attn.{part}_proj" for part in "qkv")), HEADS)
        x = graph.op("Add", x, graph.linear(y, *weights.layer(f"{block}.self_attn.out_proj")))
        last = graph.precise_linear if number == OUTLIER_BLOCK else graph.linear
        x = _add_mlp(graph, weights, x, f"{block}.layer_norm2", f"{block}.mlp", graph.linear, last)
    x = _pool(graph, weights, graph.norm(x, *weights.layer("vision_model.post_layernorm")))
    head, linear = "vision_model.head", graph.precise_linear
    x = _add_mlp(graph, weights, x, f"{head}.layernorm", f"{head}.mlp", linear, linear)
    graph.finish("siglip2-pictures", "patches", (1, CELLS**2, PATCH**2 * 3), x)


def write_text_tower(weights: Weights, graph: Graph) -> None:
    """Input `tokens`, (1, 64, 768), rows of the token table. Output (1, 768)."""
    linear = graph.precise_linear
    x = graph.op("Add", "tokens", weights["text_model.embeddings.position_embedding.weight"])
    for block in (f"text_model.encoder.layers.{number}" for number in range(BLOCKS)):
        y = graph.norm(x, *weights.layer(f"{block}.layer_norm1"))
        parts = [linear(y, *weights.layer(f"{block}.self_attn.{part}_proj")) for part in "qkv"]
        y = graph.op("MultiHeadAttention", *parts, num_heads=HEADS, domain=CONTRIB)
        x = graph.op("Add", x, linear(y, *weights.layer(f"{block}.self_attn.out_proj")))
        x = _add_mlp(graph, weights, x, f"{block}.layer_norm2", f"{block}.mlp", linear, linear)
    x = graph.norm(graph.op("Gather", x, np.array(TOKENS - 1), axis=1), *weights.layer("text_model.final_layer_norm"))
    graph.finish("siglip2-text", "tokens", (1, TOKENS, WIDTH), linear(x, *weights.layer("text_model.head")))


def write_token_table(weights: Weights, file: BinaryIO) -> None:
    """A row for each token. It is half of the model and a sentence needs few rows, so it is not in the graph."""
    for start in range(0, VOCABULARY, TABLE_ROWS_AT_ONCE):
        values = weights.rows("text_model.embeddings.token_embedding.weight", start, start + TABLE_ROWS_AT_ONCE)
        file.write(embeddings_to_bytes(values))


def _add_mlp(graph: Graph, weights: Weights, x: str, norm: str, mlp: str, first: Linear, last: Linear) -> str:
    y = first(graph.norm(x, *weights.layer(norm)), *weights.layer(f"{mlp}.fc1"))
    return graph.op("Add", x, last(graph.op("FastGelu", y, domain=CONTRIB), *weights.layer(f"{mlp}.fc2")))


def _pool(graph: Graph, weights: Weights, x: str) -> str:
    """Attention from one learned query. As it is fixed, no patch needs a key or a value of its own."""
    name, depth = "vision_model.head.attention", WIDTH // HEADS
    to_query, to_key, to_value = weights[f"{name}.in_proj_weight"].reshape(3, HEADS, depth, WIDTH)
    query_bias, _, value_bias = weights[f"{name}.in_proj_bias"].reshape(3, HEADS, depth)
    query = (to_query @ weights["vision_model.head.probe"].ravel() + query_bias) / np.sqrt(depth)
    attention = graph.op("Softmax", graph.op("MatMul", x, np.einsum("hd,hdw->wh", query, to_key)), axis=1)
    pooled = graph.op("MatMul", graph.op("Transpose", attention, perm=[2, 0, 1]), x)  # (HEADS, 1, WIDTH)
    values = graph.op("Add", graph.op("MatMul", pooled, to_value.swapaxes(1, 2)), value_bias[:, None])
    joined = graph.op("Reshape", values, np.array([1, 1, WIDTH]))
    return graph.precise_linear(joined, *weights.layer(f"{name}.out_proj"))
