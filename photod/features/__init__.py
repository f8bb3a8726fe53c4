"""Pixels to a Description, by the network or by Vailaya's hand-made features."""

import os

# Both libraries report their use to their makers unless told otherwise before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
