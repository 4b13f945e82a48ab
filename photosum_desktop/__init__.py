"""PhotoSum turns thousands of photos into the hundred worth keeping. The Python API is `photosum_desktop.api`."""

import os

# onnxruntime starts its telemetry uploader and writes a device ID on import, unless this is set by then.
# Every entry point imports this package first. An inherited value is overridden.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
