"""Real `bookwarm` processes, forked from one that has done the slow imports."""

import multiprocessing
import os
import sys

from bookwarm import cli

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        __name__,
        "bookwarm.wiring",
        "app.decoders.embedded",
        "models.encoders",
        "models.refrag.compressor",
        "transformers.models.bert.modeling_bert",
        "transformers.models.llama.modeling_llama",
        "transformers.models.auto.tokenization_auto",
    ]
)


def fork(stack, arguments, settings, log, *, errors=None, prepare=None):
    """It runs in the log's folder, and is killed when `stack` closes. Its `log()` is what it has said.

    Standard error goes to `errors` if that is given. `prepare` is called in the new process.
    """
    given = {f"BOOKWARM_{name.upper()}": str(value) for name, value in settings.items() if value}
    streams = [log, errors or log]
    for path in streams:
        path.write_text("")
    process = _FORKS.Process(target=_main, args=(arguments, dict(os.environ) | given, streams, prepare))
    process.start()
    stack.callback(process.join)
    stack.callback(process.kill)
    process.log = log.read_text
    return process


def _main(arguments, variables, streams, prepare):
    os.environ.update(variables)
    os.chdir(streams[0].parent)
    for number, path in enumerate(streams, start=1):
        with path.open("a") as file:
            os.dup2(file.fileno(), number)
    if prepare:
        prepare()
    sys.argv = ["bookwarm", *map(str, arguments)]
    cli.main()
