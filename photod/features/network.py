"""The default back end: one pass of DINOv2-small."""

from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from photod.features.description import GRID, Description, Pixels

PATCH = 14


class Network:
    name = "network"

    def __init__(self, graph: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the pipeline runs a worker per core
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def describe(self, pixels: Pixels) -> Description:
        square = cv2.resize(pixels, (GRID * PATCH, GRID * PATCH), interpolation=cv2.INTER_AREA)
        patches = square.reshape(GRID, PATCH, GRID, PATCH * 3).swapaxes(1, 2).reshape(1, GRID * GRID, -1)
        tokens = self._session.run(None, {"patches": patches.astype(np.float32)})[0][0]
        return Description(tokens[0] / np.linalg.norm(tokens[0]), tokens[1:].reshape(GRID, GRID, -1))
