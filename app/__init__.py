"""The service. Importing it does not import torch."""

from app.moved import install

install()
