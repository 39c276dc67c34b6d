"""`build-kernels`: prepare an installation for machines that have no compiler."""

from bookwarm.terminal import output


def build_kernels() -> None:
    """Compile the int8 kernels into the installed package, for machines that have no C compiler."""
    # Here, not at the top: it brings in torch.
    from models.int8.building import build_into_package

    for library in build_into_package():
        output.print(str(library))
