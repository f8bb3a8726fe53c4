"""Writing a transformer as an ONNX graph with 8-bit weights."""

import mmap
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, external_data_helper, helper, numpy_helper
from safetensors import safe_open

CONTRIB = "com.microsoft"
BLOCK_SIZE = 128  # inputs that share a scale in `precise_linear`

Array = NDArray[Any]


class Weights:
    """A safetensors file, read one tensor at a time so that it need not fit in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = safe_open(path, "numpy", backend="pread")

    def __getitem__(self, name: str) -> Array:
        return self._file.get_tensor(name)

    def rows(self, name: str, start: int, stop: int) -> Array:
        with safe_open(self._path, "numpy") as mapped:  # "pread" would read the whole tensor
            return mapped.get_slice(name)[start:stop]

    def layer(self, *names: str) -> tuple[Array, Array]:
        """The weight and the bias of a layer, or of several layers side by side."""
        weight, bias = (np.concatenate([self[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
        return weight, bias


class Graph:
    """Writes each constant to the file as it is added: Protocol Buffers merges messages that follow each other."""

    def __init__(self, file: BinaryIO, beside: tuple[str, BinaryIO] | None = None) -> None:
        """`beside` names a second file for the weights. A large model then loads in half the time and memory."""
        self._file, self._beside = file, beside
        self._nodes: list[onnx.NodeProto] = []
        self._constants = 0

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def norm(self, x: str, weight: Array, bias: Array) -> str:
        return self.op("LayerNormalization", x, weight, bias, epsilon=1e-6)

    def linear(self, x: str, weight: Array, bias: Array) -> str:
        """x @ weight.T + bias, with one scale for all of `x`."""
        return self.op("DynamicQuantizeMatMul", x, *_transposed(weight), bias, domain=CONTRIB)

    def precise_linear(self, x: str, weight: Array, bias: Array) -> str:
        """As `linear`, but slower: each block of each row has a scale, so a few huge values do not drown the rest."""
        outputs, inputs = weight.shape
        whole, scale = quantised(weight.reshape(outputs, -1, BLOCK_SIZE))
        unsigned = (whole.astype(np.int16) + 128).astype(np.uint8)
        layout = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK_SIZE}
        return self.op("MatMulNBits", x, unsigned, scale, "", "", bias, **layout, accuracy_level=4, domain=CONTRIB)

    def attention(self, x: str, weight: Array, bias: Array, heads: int) -> str:
        """Self-attention. Queries, keys and values come from one product, so `x` is quantised once."""
        x_whole, x_scale, x_zero = outputs = [f"{x}.{part}" for part in ("whole", "scale", "zero")]
        self._nodes.append(helper.make_node("DynamicQuantizeLinear", [x], outputs))
        whole, scale, zero = _transposed(weight)
        inputs = x_whole, whole, bias, x_scale, scale, "", x_zero, zero  # no mask
        return self.op("QAttention", *inputs, num_heads=heads, domain=CONTRIB)

    def finish(self, name: str, source: str, shape: tuple[int, ...], result: str) -> None:
        """Write the nodes, with `source` of that shape as the graph's input and `result` as its output."""
        inputs = [helper.make_tensor_value_info(source, TensorProto.FLOAT, shape)]
        outputs = [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)]
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        body = helper.make_graph(self._nodes, name, inputs, outputs)
        self._file.write(helper.make_model(body, opset_imports=opsets, ir_version=9).SerializeToString())

    def _constant(self, value: Array) -> str:
        self._constants += 1
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        tensor = numpy_helper.from_array(value, f"constant{self._constants}")
        if self._beside and value.nbytes > mmap.PAGESIZE:
            name, file = self._beside
            file.write(bytes(-file.tell() % mmap.PAGESIZE))
            external_data_helper.set_external_data(tensor, name, file.tell(), value.nbytes)
            file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
        self._file.write(onnx.ModelProto(graph=onnx.GraphProto(initializer=[tensor])).SerializeToString())
        return tensor.name


def quantised(values: Array) -> tuple[Array, Array]:
    """The values as int8, and the scale of each run along the last axis."""
    scale = np.maximum(np.abs(values).max(axis=-1), 1e-20) / 127
    return np.round(values / scale[..., None]).astype(np.int8), scale


def _transposed(weight: Array) -> tuple[Array, Array, Array]:
    """The transposed weights as int8, with a scale and a zero point for each output channel."""
    whole, scale = quantised(weight)
    return whole.T, scale, np.zeros(len(scale), np.int8)
