"""Opening a converted model in ONNX Runtime."""

from pathlib import Path

import onnxruntime

from photod.errors import PhotodError

_SLOWER_FUSED = ["SkipLayerNormFusion"]


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # the pipeline runs a worker per core
    # Without VNNI, x86 adds products of unsigned and signed bytes in 16 bits, which saturate. The exact way is
    # slower, and ONNX Runtime takes it when asked even where there is no need.
    options.add_session_config_entry("session.x64quantprecision", "0" if _has_vnni() else "1")
    options.log_severity_level = 4  # a failure is raised as well
    try:
        return onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
        )
    except Exception as error:  # ONNX Runtime's errors have no base class of their own
        raise damaged(graph) from error


def damaged(converted: Path) -> PhotodError:
    return PhotodError(f"the converted model {converted} is damaged; delete it, and photod makes it again")


def _has_vnni() -> bool:
    with Path("/proc/cpuinfo").open() as lines:
        return "vnni" in next((line for line in lines if line.startswith("flags")), "")
