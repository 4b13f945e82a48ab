"""DINOv2's published weights to an 8-bit ONNX graph that takes a picture of any multiple of 14 pixels."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from photosum_desktop.vision.encoders import HEAD_WIDTH, PATCH_PX

# Seven bits, onnxruntime's `reduce_range`: with eight, sums saturate on processors without VNNI.
WEIGHT_RANGE = 64
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)
FUSED = "com.microsoft"


class Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, op: str, *inputs: str | np.ndarray, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], **attributes))
        return output

    def _constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def norm(self, x: str, name: str, output: str = "") -> str:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.add("LayerNormalization", x, scale, bias, epsilon=1e-6, output=output)

    def linear(self, x: str, name: str, layer_scale: str = "", output: str = "") -> str:
        weight, bias = self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"]
        if layer_scale:
            weight, bias = weight * self.weights[layer_scale], bias * self.weights[layer_scale]
        step = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_RANGE
        rounded = np.round(weight / step).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", x, rounded, step, "", bias, domain=FUSED, output=output)


def _embed_patches(graph: Graph) -> str:
    weights = graph.weights
    kernel = weights["embeddings.patch_embeddings.projection.weight"] / IMAGENET_DEVIATION[:, None, None]
    bias = weights["embeddings.patch_embeddings.projection.bias"]
    bias = bias - (kernel * IMAGENET_MEAN[:, None, None]).sum(axis=(1, 2, 3))
    patches = graph.add("Conv", "pixels", kernel / 255, bias, strides=[PATCH_PX, PATCH_PX])

    positions = weights["embeddings.position_embeddings"][0]
    side, width = round((len(positions) - 1) ** 0.5), positions.shape[1]
    # Bicubic resizing of the position table, as two products: resizing the table itself takes a fifth of a run.
    rows, columns = (
        graph.add("Resize", np.eye(side, dtype=np.float32), "", "", sizes, mode="cubic")
        for sizes in (
            graph.add("Concat", graph.add("Shape", patches, start=axis, end=axis + 1), np.array([side]), axis=0)
            for axis in (2, 3)
        )
    )
    table = graph.add("MatMul", rows, positions[1:].reshape(side, side * width))
    table = graph.add("MatMul", columns, graph.add("Reshape", table, np.array([-1, side, width])))
    placed = graph.add("Add", patches, graph.add("Transpose", table, perm=[2, 0, 1]))
    tokens = graph.add("Transpose", graph.add("Reshape", placed, np.array([1, width, -1])), perm=[0, 2, 1])
    return graph.add("Concat", weights["embeddings.cls_token"] + positions[0], tokens, axis=1)


def build(source: Path) -> onnx.ModelProto:
    """Input `pixels`: 1×3×H×W, RGB from 0 to 255. Outputs: the final tokens, the last layer's query and key, and
    the tokens after a third and two thirds of the layers."""
    graph = Graph(load_file(source))
    width = graph.weights["layernorm.weight"].size
    layers = sum(name.endswith("norm1.weight") for name in graph.weights)
    x = _embed_patches(graph)
    for layer in range(layers):
        at = f"encoder.layer.{layer}"
        normed = graph.norm(x, f"{at}.norm1", output=f"layer{layer}")
        parts = [
            graph.linear(normed, f"{at}.attention.attention.{part}", output=part if layer == layers - 1 else "")
            for part in ("query", "key", "value")
        ]
        attended = graph.add("MultiHeadAttention", *parts, num_heads=width // HEAD_WIDTH, domain=FUSED)
        x = graph.add("Add", x, graph.linear(attended, f"{at}.attention.output.dense", f"{at}.layer_scale1.lambda1"))
        hidden = graph.add("Gelu", graph.linear(graph.norm(x, f"{at}.norm2"), f"{at}.mlp.fc1"), domain=FUSED)
        x = graph.add("Add", x, graph.linear(hidden, f"{at}.mlp.fc2", f"{at}.layer_scale2.lambda1"))
    graph.norm(x, "layernorm", output="tokens")

    pixels = helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [1, 3, "height", "width"])
    names = ("tokens", "query", "key", f"layer{layers // 3}", f"layer{layers * 2 // 3}")
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
    return helper.make_model(
        helper.make_graph(graph.nodes, "dinov2", [pixels], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
