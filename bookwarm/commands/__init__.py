"""One module for each command. They import torch only when they run a model."""
