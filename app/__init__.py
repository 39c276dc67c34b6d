"""The service. Importing it does not import torch."""
