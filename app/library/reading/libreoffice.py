"""Run LibreOffice, the program, to turn one file into another format.

It loads the pictures that a file links to whatever its settings say, and so would put other people's books
into this one. The kernel therefore keeps it to its own files, and it is not run where the kernel cannot.
"""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil
from py_landlock import AccessFs, Landlock, LandlockError, get_abi_version

from app.library.reading.document import ReadRequest
from app.library.reading.sandbox import kill_with_descendants

_WATCH_INTERVAL_S = 0.05
_PROGRAMS = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64")
_FONTS_AND_SETTINGS = (
    *("/usr/share", "/usr/local/share/fonts", "/var/cache/fontconfig", "/etc/fonts"),
    *("/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice"),
    *("/etc/ld.so.cache", "/etc/passwd", "/dev/urandom"),
)
# By the scheme of an address. Those that reach the network are left out, which older kernels cannot bar.
_LOADERS = {
    "file": "File",
    "vnd.sun.star.pkg": "Package",
    "vnd.sun.star.zip": "Package",
    "vnd.sun.star.expand": "Expand",
    "vnd.sun.star.tdoc": "TransientDocuments",
}
_LOADER = """<node oor:name="{scheme}" oor:op="replace">
  <prop oor:name="ServiceName"><value>com.sun.star.ucb.{service}ContentProvider</value></prop>
  <prop oor:name="URLTemplate"><value>{scheme}</value></prop>
  <prop oor:name="Arguments"><value/></prop>
</node>"""
_PROFILE = f"""<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
  <prop oor:name="DisableMacrosExecution"><value>true</value></prop>
  <prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update">
  <prop oor:name="Link"><value>2</value></prop><!-- never -->
</item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
  <node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">
    {"".join(_LOADER.format(scheme=scheme, service=service) for scheme, service in _LOADERS.items())}
  </node></node>
</item>
</oor:items>"""


class ConversionError(Exception):
    """Its message goes on from "LibreOffice"."""


def find_libreoffice(program: str) -> str | None:
    """None unless it is installed and can be confined."""
    try:
        get_abi_version()
    except LandlockError:
        return None
    return None if program == "off" else shutil.which(program)


@contextmanager
def converted(program: str, request: ReadRequest, suffix: str, deadline: float) -> Iterator[Path]:
    """The request's file in the format of that suffix, until the block ends. `deadline` is monotonic."""
    with TemporaryDirectory() as name, TemporaryFile() as complaints:
        folder = Path(name)
        (settings := folder / "profile" / "user").mkdir(parents=True)
        (settings / "registrymodifications.xcu").write_text(_PROFILE, encoding="utf-8")
        source = Path(shutil.copyfile(request.path, folder / f"book.{request.format}"))
        options = [f"-env:UserInstallation={settings.parent.as_uri()}", "--headless", "--convert-to", suffix]
        try:
            office = subprocess.Popen(
                [program, *options, source.name],
                cwd=folder,
                env={"PATH": os.defpath, "HOME": name, "TMPDIR": name, "LANG": "C.UTF-8"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=complaints,
                preexec_fn=_confinement(Path(program), folder).apply,
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise ConversionError("could not be started") from error
        with office:
            try:
                _watch(office, request.memory_bytes, deadline)
            finally:
                kill_with_descendants(office)
        complaints.seek(0)
        if b"could not be loaded" in complaints.read():
            raise ConversionError("could not open the file, which has a password or is damaged")
        if office.returncode or not (result := source.with_suffix(f".{suffix}")).is_file():
            raise ConversionError(f"failed, with exit status {office.returncode}")
        yield result


def _confinement(program: Path, folder: Path) -> Landlock:
    """It may write only in `folder`, and read besides only programs, fonts and its own settings."""
    rules = Landlock(strict=False).allow_read_write(folder).add_path_rule(folder, access=AccessFs.REFER)
    programs = [program.resolve().parent, *filter(Path.exists, map(Path, _PROGRAMS))]
    if programs[0].name == "program":  # Its own installer puts everything beside that, under /opt.
        programs[0] = programs[0].parent
    for path in filter(Path.exists, [*programs, *map(Path, _FONTS_AND_SETTINGS)]):
        rules.add_path_rule(path, access=AccessFs.READ_FILE | (AccessFs.READ_DIR * path.is_dir()))
    rules.allow_execute(*programs).add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    # Its launcher talks to it through a socket there, wherever TMPDIR is.
    return rules.add_path_rule("/tmp", access=AccessFs.MAKE_SOCK | AccessFs.REMOVE_FILE)


def _watch(office: subprocess.Popen[bytes], memory_bytes: int, deadline: float) -> None:
    while office.poll() is None:
        if time.monotonic() > deadline:
            raise ConversionError("took longer than BOOKWARM_PARSE_TIMEOUT_S allows")
        with suppress(psutil.NoSuchProcess):
            started = psutil.Process(office.pid)
            family = [started, *started.children(recursive=True)]
            if sum(process.memory_info().rss for process in family) > memory_bytes:
                raise ConversionError("needed more memory than BOOKWARM_PARSE_MEMORY_MB allows")
        time.sleep(_WATCH_INTERVAL_S)
