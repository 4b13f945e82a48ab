"""The ONNX zoo's AlexNet, cut off after fc7."""

from pathlib import Path

import onnx
from onnx import TensorProto, helper


def _activation(graph: onnx.GraphProto, op: str, count: int, ordinal: int) -> str:
    """The output of the ReLU behind one of the graph's `count` nodes of type `op`. Exporters differ in names."""
    layers = [node for node in graph.node if node.op_type == op]
    if len(layers) != count:
        raise ValueError(f"AlexNet has {count} {op} layers, and this network has {len(layers)}")
    for node in graph.node:
        if node.op_type == "Relu" and node.input[0] == layers[ordinal].output[0]:
            return node.output[0]
    raise ValueError(f"no ReLU follows {op} layer {ordinal + 1}")


def build(source: Path) -> onnx.ModelProto:
    """Input: 1×3×224×224, BGR less its mean. Outputs: `fc7` and `conv5`, each after its ReLU."""
    model = onnx.load(source)
    graph = model.graph
    taps = {"fc7": _activation(graph, "Gemm", 3, 1), "conv5": _activation(graph, "Conv", 5, 4)}
    needed = set(taps.values())
    kept = []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            kept.append(node)
            needed.update(node.input)
    model.graph.CopyFrom(
        helper.make_graph(
            [*reversed(kept), *(helper.make_node("Identity", [tap], [f"photosum_{n}"]) for n, tap in taps.items())],
            "alexnet",
            [value for value in graph.input if value.name in needed],
            [helper.make_tensor_value_info(f"photosum_{name}", TensorProto.FLOAT, None) for name in taps],
            [tensor for tensor in graph.initializer if tensor.name in needed],
        )
    )
    return model
