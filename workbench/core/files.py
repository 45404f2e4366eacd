"""Reading and writing users' files: gzip, size limits, text, XML and atomic saves."""

import errno
import gzip
import locale
import os
import re
import shutil
import stat
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO, TextIOBase
from pathlib import Path
from typing import IO, Any

import chardet
from lxml import etree

from workbench import limits
from workbench.core.errors import TooLarge, UnreadableFile, WorkbenchError, listing
from workbench.core.reading import note

Source = str | Path | IO[bytes]
"""A path, or an open binary file with a ``name`` (an upload)."""

NOT_XML = re.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ud800-\\udfff\\ufffe\\uffff]")
"""The characters that no XML file can hold, not even escaped."""

OPENING_BYTES = 2**16

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32")
_WINDOWS_PAGES = re.compile("cp(125[0-8]|874|932|936|949|950)")
_CODE_PAGE = locale.getencoding() if _WINDOWS_PAGES.fullmatch(locale.getencoding()) else "cp1252"
"""A few accented words cannot tell code pages apart, so only the system's own is on offer."""
_NOT_ASCII = bytes([0, *range(128, 256)])
_WORD = re.compile("[A-Za-z\\x80-\\uffff]{1,30}")
_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK = 2**20
_HARMLESS = 2**28


def named_bytes(name: str, content: bytes) -> IO[bytes]:
    """Bytes in memory as a source that every reader accepts."""
    stream = BytesIO(content)
    stream.name = name
    return stream


def file_name(source: Source) -> str:
    """The name without its folder."""
    path = source if isinstance(source, str | Path) else getattr(source, "name", "file")
    return Path(str(path)).name


def suffix(source: Source) -> str:
    """The ending that tells the format.

    >>> suffix("Alarm.BIF.gz")
    '.bif'
    """
    return Path(file_name(source).lower().removesuffix(".gz")).suffix


def stem(source: Source) -> str:
    """The name without folder, format ending or ``.gz``."""
    path = Path(file_name(source))
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


@contextmanager
def open_bytes(source: Source) -> Iterator[IO[bytes]]:
    """Open a source at its start, unpacked and seekable, if its sizes are within the limits."""
    name = file_name(source)
    if isinstance(source, str) and re.match("(https?|ftp)://", source):
        raise UnreadableFile(source, "nothing is fetched. Download it and open the file.")
    if isinstance(source, TextIOBase) or not (
        isinstance(source, str | Path) or hasattr(source, "seek")
    ):
        raise WorkbenchError(f"Expected a path or a binary file, not {type(source).__name__}.")
    with ExitStack() as stack:
        try:
            stream: Any = source
            if isinstance(source, str | Path):
                stream = stack.enter_context(Path(source).expanduser().open("rb"))
            check_size(name, stream.seek(0, os.SEEK_END), limits.FILE_BYTES, "FILE_BYTES")
            stream.seek(0)
            packed = stream.read(2) == _GZIP_MAGIC
            stream.seek(0)
            if packed:
                raw, stream = stream, stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
                # The size in the trailer can lie, so count, keeping nothing in memory.
                while stream.read(_BLOCK):
                    check_unpacked(name, raw.tell(), stream.tell())
                stream.seek(0)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UnreadableFile(name, f"the gzip data is damaged ({error}).") from error
        except TooLarge:
            raise
        except (
            OSError,
            ValueError,
            RuntimeError,
        ) as error:  # Also a null byte or an unknown ~user.
            raise UnreadableFile(str(source), f"{getattr(error, 'strerror', error)}.") from error
        yield stream


@contextmanager
def reading(name: str, expected: str) -> Iterator[None]:
    """Blame the file for whatever a library raises on it, a Rust panic included."""
    try:
        yield
    except BaseException as error:
        failed = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if not failed or isinstance(error, WorkbenchError):
            raise
        raise UnreadableFile(name, f"it is not {expected} ({str(error)[:200]}).") from error


def check_size(name: str, size: int, limit: int, limit_name: str) -> None:
    """Refuse a file of more than ``limit`` bytes."""
    if size > limit:
        raise TooLarge(
            f"{name} holds more than {limit / 2**20:,.0f} MB. "
            f"Split it, or raise workbench.limits.{limit_name}."
        )


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    """Refuse an archive that is too large unpacked, or that swells as no real data does."""
    check_size(name, unpacked, limits.UNPACKED_BYTES, "UNPACKED_BYTES")
    if unpacked > max(_HARMLESS, packed * limits.UNPACKED_RATIO):
        raise TooLarge(
            f"{name} unpacks to more than {limits.UNPACKED_RATIO} times its size. "
            "Unpack it yourself if you trust it, or raise workbench.limits.UNPACKED_RATIO."
        )


def read_bytes(source: Source) -> bytes:
    """The whole content, unpacked."""
    with open_bytes(source) as stream:
        return stream.read()


def opening(content: bytes) -> str:
    """The ASCII characters at the start, which tell a format in UTF-8 and UTF-16 alike."""
    return content[:OPENING_BYTES].translate(None, _NOT_ASCII).decode()


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """Text from bytes in whichever encoding they were saved. A guess goes into the report."""
    chosen = (
        encoding
        or chardet.detect(
            content,
            max_bytes=len(content) or 1,
            include_encodings=(*_UNICODE, _CODE_PAGE),
            no_match_encoding=_CODE_PAGE,
        )["encoding"]
    )
    try:
        text = content.decode(chosen or "utf-8")
    except (UnicodeError, LookupError) as error:
        reason = f"it is not text in {chosen or 'any known encoding'}. Save it as UTF-8."
        raise UnreadableFile(name, reason) from error
    if chosen and not encoding and not chosen.lower().startswith(("ascii", "utf-8")):
        words = [word for word in _WORD.findall(text[:OPENING_BYTES]) if not word.isascii()]
        sample = f", as in {listing([*dict.fromkeys(words)][:5])}" if words else ""
        note("guessed", f"The text was read as {chosen}. Check its letters{sample}.")
    return text.removeprefix("\ufeff")


def read_text(source: Source) -> str:
    """The whole content as text."""
    return decode(read_bytes(source), file_name(source))


def parse_xml(content: bytes, name: str) -> etree._Element:
    """Parse XML, expanding internal entities within libxml2's limits and reading nothing else."""
    *_, root = growing_xml(BytesIO(content), name)
    return root


def growing_xml(stream: IO[bytes], name: str, deep: bool = False) -> Iterator[etree._Element]:
    """The root element of a file once it is complete, and that of RDF/XML also after each block.

    Meanwhile the caller may take away all of its children but the last. ``deep`` allows 2,048
    levels of nesting in place of 256.
    """
    parser = etree.XMLPullParser(
        events=("start",),
        tag="{*}RDF",
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        huge_tree=deep,
        recover=True,  # Only so that a space in a namespace passes; other faults are raised below.
    )
    root, block = None, b"start"
    while block:
        with suppress(etree.XMLSyntaxError):
            if block := stream.read(_BLOCK):
                parser.feed(block)
            else:
                root = parser.close()
        _raise_faults(parser.feed_error_log.filter_from_errors(), name)
        for _, element in parser.read_events():
            root = element.getroottree().getroot()
        if root is not None:
            yield root
    if root is None:
        raise UnreadableFile(name, "it holds no XML. Check that it is the right file.")


def _raise_faults(faults: Iterable[Any], name: str) -> None:
    for fault in faults:
        if fault.type_name == "ERR_RESOURCE_LIMIT":
            raise TooLarge(f"{name} nests too deeply, or expands to too long a text. Simplify it.")
        if fault.type_name != "WAR_NS_URI":
            reason = f"it is not well-formed XML ({fault.message.strip()})."
            raise UnreadableFile(name, reason, fault.line)


@contextmanager
def saving(name: str | Path) -> Iterator[None]:
    """Turn what the system raises while something is saved, such as a full disk, into a message."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise WorkbenchError(f"Cannot save {name}: {reason}. Nothing changed.") from error


def write_bytes(path: str | Path, content: bytes) -> None:
    """Replace a file in one step, packed if it ends in ``.gz``. A failure leaves the old file.

    A link stays a link to the new content, and a file keeps its owner and its permissions.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, compresslevel=4, mtime=0)
    with saving(path):
        try:
            old = path.stat()
        except FileNotFoundError:
            old = None
        if old and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        if old and not stat.S_ISREG(old.st_mode):
            path.write_bytes(content)  # A pipe or a device cannot be replaced.
        else:
            _replace(path.resolve(), content, old)


def _replace(path: Path, content: bytes, old: os.stat_result | None) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if old:
            _pass_on_access(path, old, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _pass_on_access(path: Path, old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(PermissionError):
                os.chown(draft, owner, group)
    shutil.copystat(path, draft)  # The mode and any access list, but also the old times.
    os.utime(draft)
    if draft.stat().st_gid != old.st_gid:  # Another group must not gain what the old one had.
        draft.chmod(stat.S_IMODE(old.st_mode) & ~stat.S_IRWXG)
