"""Training torch networks, and saving them as ONNX. Nothing on the scoring path imports this."""
