"""The service. Importing it does not import torch."""

import sys

from app.moved import OldNames

sys.meta_path.append(OldNames())
