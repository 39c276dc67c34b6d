"""Print each released name that no longer imports. It runs in the checkout, and beside an installed wheel.

Each line of released_names.txt is a module of the last release, and then the public names that it defined.
"""

from importlib import import_module
from pathlib import Path


def missing():
    for line in Path(__file__).with_name("released_names.txt").read_text().splitlines():
        module, *names = line.split()
        found = import_module(module)
        yield from (f"{module}.{name}" for name in names if not hasattr(found, name))


if __name__ == "__main__":
    print(list(missing()))
