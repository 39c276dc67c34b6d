"""One narrow protocol in front of the language model, and its calibration."""
