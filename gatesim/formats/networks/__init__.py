"""Trained networks as circuits: ONNX files, weight matrices and scikit-learn models."""
