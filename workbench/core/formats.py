"""Which format a file's content shows, so that no reader parses a file meant for another."""

import re
from typing import Literal, NamedTuple

from workbench.core import files
from workbench.core.errors import UnreadableFile
from workbench.core.words import with_article

Kind = Literal["ontology", "network", "table", "alignment", "context"]


class Format(NamedTuple):
    """``kinds`` are the readers that take it. ``advice`` says what to do if there are none."""

    key: str
    title: str
    kinds: tuple[str, ...]
    pattern: str | bytes
    advice: str = ""


def _root(tag: str) -> str:
    """An XML document with this first element."""
    prolog = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!-[^>]*+>|<!(?i:DOCTYPE)[^\[>]*+(?:\[.*?\]\s*)?>)*+"
    return rf"{prolog}<(?:[\w.-]+:)?(?:{tag})[\s>/]"


def _after(comment: str, start: str) -> str:
    """Text that starts so, below blank lines and comments."""
    return rf"(?:\s++|(?:{comment})[^\r\n]*+)*+(?:{start})"


def _zip(member: bytes) -> bytes:
    return b"PK\x03\x04.*?" + member


_ONTOLOGY, _NETWORK = ("ontology",), ("network",)
_CONTEXT, _TABLE = ("context",), ("table", "context")
_AS_TABLE = "Save the table as CSV or as an Excel workbook."
_AS_NETWORK = "Save the network as BIF, XMLBIF, Hugin's NET, XDSL or Netica's DNE."
_AS_OWL = "Export it as OWL."
_UNPACK = "Unpack it, and open the file inside."
_OTHER = "Check that it is the right file."
_OLE = b"\xd0\xcf\x11\xe0"
_C_COMMENTS = r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+"
_IRI = r"<[A-Za-z][\w+.-]*:[^<>\s]*>"
_TRIPLE = rf'(?:{_IRI}|_:\w+) +{_IRI} +[<"_]'

# fmt: off
FORMATS = (
    Format("parquet", "a Parquet table", _TABLE, rb"PAR1[\x00-\x1f]"),
    Format("spss", "an SPSS data file", _TABLE, rb"\$FL[23]@\(#\)"),
    Format("stata", "a Stata data file", _TABLE, rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00"),
    Format("sas", "a SAS data file", _TABLE, rb"\x00{12}\xc2\xea\x81\x60"),
    Format("xport", "a SAS transport file", _TABLE, rb"HEADER RECORD\*{7}LIB"),
    Format("por", "an SPSS portable file", _TABLE, rb".{0,200}SPSS PORT FILE.{100,500}SPSSPORT"),
    Format("word", "a Word document", (), _zip(rb"word/(?:document|_rels)"), _AS_TABLE),
    Format("slides", "a PowerPoint presentation", (), _zip(rb"ppt/(?:slides|presen)"), _AS_TABLE),
    Format("odt", "an OpenDocument text or presentation", (),
           _zip(rb"mimetypeapplication/vnd.oasis.opendocument.(?:text|pres)"), _AS_TABLE),
    Format("numbers", "an Apple Numbers document", (), _zip(rb"Index/Document\.iwa"), _AS_TABLE),
    Format("workbook", "a workbook", _TABLE,
           _zip(rb"(?:xl/(?:work|_rels)|content\.xml)")),
    Format("zip", "a ZIP archive", (), rb"PK\x03\x04|PK\x05\x06", _UNPACK),
    Format("word", "a Word document", (),
           _OLE + b".*?" + "WordDocument".encode("utf-16-le"), _AS_TABLE),
    Format("locked", "an Office file with a password", (),
           _OLE + b".*?" + "EncryptedPackage".encode("utf-16-le"), "Save a copy without one."),
    Format("workbook", "an Excel workbook", _TABLE, _OLE),
    Format("archive", "a 7z, RAR, bzip2, xz, Zstandard or tar archive", (),
           rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]", _UNPACK),
    Format("pdf", "a PDF document", (), rb"%PDF-\d", _OTHER),
    Format("rtf", "an RTF document", (), rb"\{\\rtf", _OTHER),
    Format("png", "a PNG image", (), rb"\x89PNG", _OTHER),
    Format("jpeg", "a JPEG image", (), rb"\xff\xd8\xff", _OTHER),
    Format("gif", "a GIF image", (), rb"GIF8[79]a", _OTHER),
    Format("sqlite", "an SQLite database", (), rb"SQLite format 3\x00", _AS_TABLE),
    Format("access", "an Access database", (), rb".{4}Standard (?:Jet|ACE) DB", _AS_TABLE),
    Format("dbase", "a dBase table", (),
           rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{8}\x00\x00", _AS_TABLE),
    Format("hdf5", "an HDF5 file", (), rb"\x89HDF", _AS_TABLE),
    Format("matlab", "a MATLAB data file", (), rb"MATLAB \d\.\d MAT-file", _AS_TABLE),
    Format("r", "an R data file (RData or RDS)", (), rb"RD[XA][23]\n|X\n\x00\x00\x00", _AS_TABLE),
    Format("feather", "an Arrow or Feather file", (), rb"ARROW1\x00|FEA1\x00", _AS_TABLE),
    Format("numpy", "a NumPy array", (), rb"\x93NUMPY", _AS_TABLE),
    Format("pickle", "a Python pickle", (), rb"\x80[\x02-\x05]", _AS_TABLE),
    Format("hdt", "an HDT file", (), rb"\$HDT", "Convert it to Turtle or N-Triples."),
    Format("neta", "a binary Netica network (.neta)", (), rb".{0,8}\x00.{0,8}(?i:netica)",
           "In Netica, save it as .dne."),
    Format("gum", "a network in pyAgrum's own format (.jgum or .bgum)", (),
           rb".{0,40}GumJsonVersion", _AS_NETWORK),
    Format("sylk", "a SYLK spreadsheet", (), r"ID;P[^\n]*\n[BCFOP];", _AS_TABLE),
    Format("dif", "a DIF spreadsheet", (), r"TABLE\s+0,1\s", _AS_TABLE),
    Format("lfs", "a Git LFS pointer", (), r"version https://git-lfs",
           "Fetch the real file with git lfs pull."),
    Format("html", "an HTML page", (), r"\s*<!(?i:doctype\s+html)|" + _root("(?i:html|table)"),
           "If it came from a download, fetch the raw file and not the page that shows it."),
    Format("xdsl", "a GeNIe network (XDSL)", _NETWORK, _root("smile")),
    Format("xmlbif", "an XMLBIF network", _NETWORK, _root("(?i:bif)")),
    Format("pgmx", "an OpenMarkov network (ProbModelXML)", (), _root("ProbModelXML"), _AS_NETWORK),
    Format("xbn", "an MSBNx network (XBN)", (), _root("ANALYSISNOTEBOOK"), _AS_NETWORK),
    Format("pmml", "a PMML model", (), _root("PMML"), _AS_NETWORK),
    Format("graphml", "a GraphML or GEXF graph", (), _root("graphml|gexf"), _OTHER),
    Format("svg", "an SVG image", (), _root("svg"), _OTHER),
    Format("cex", "a ConExp context (.cex)", _CONTEXT, _root("ConceptualSystem")),
    Format("galicia", "a Galicia XML context", (), _root("Galicia_Document|BIN"),
           "Save it as .slf or .cxt."),
    Format("xmlss", "an XML spreadsheet", (), _root("Workbook|document(?=[^>]*opendocument)"),
           _AS_TABLE),
    Format("xrff", "a Weka XRFF table", (), _root("dataset") + ".*?<header>", "Save it as ARFF."),
    Format("trix", "a TriX file", (), _root("(?i:trix)"), "Convert it to Turtle or TriG."),
    Format("alignment", "an Alignment API file", ("alignment", "ontology"),
           _root("Alignment") + "|" + _root("RDF") + r"[^<]*+<(?:\w+:)?Alignment\b"),
    Format("rdfxml", "an ontology in RDF/XML", ("ontology", "alignment"), _root("RDF")),
    Format("owx", "an ontology in OWL/XML", _ONTOLOGY, _root("Ontology")),
    Format("xml", "an XML file", ("ontology", "network", "alignment"),
           r"\s*<(?:\?xml|!--|!DOCTYPE|[\w.:-]+\s[^>]*xmlns)", _AS_TABLE),
    Format("jsonld", "an ontology in JSON-LD", _ONTOLOGY,
           r'[\s\[]*+\{(?=\s*").*?"@(?:context|id|graph)"\s*:'),
    Format("obographs", "an ontology in OBO Graphs JSON", _ONTOLOGY, r'\s*\{.*?"graphs"\s*:\s*\['),
    Format("notebook", "a Jupyter notebook", (), r'\s*\{\s*"cells"\s*:\s*\[', _OTHER),
    Format("json", "a JSON file", _ONTOLOGY, r'[\s\[]*+\{\s*"(?:[^"\\\n]|\\.)*"\s*:', _AS_TABLE),
    Format("json", "a JSON file", _ONTOLOGY, r'\s*\[\s*\[[^\[\]]*+\]\s*,\s*\[', _AS_TABLE),
    Format("arff", "an ARFF table", _TABLE, _after("%", r"(?i:@relation)\s")),
    Format("dne", "a Netica network (.dne)", _NETWORK,
           r"\s*//\s*~->\[DNET|" + _C_COMMENTS + r"bnet\s+\w+\s*\{"),
    Format("dsl", "a GeNIe network in the old DSL format", (),
           _C_COMMENTS + r"net\s+\w+\s*\{" + _C_COMMENTS + r"(?:HEADER\s*=|node\s+\w+\s*\{)",
           "Save it as XDSL."),
    Format("dsc", "a network in Microsoft's DSC format", (),
           _C_COMMENTS + r'belief\s+network\s+"', _AS_NETWORK),
    Format("bif", "a BIF network", _NETWORK,
           _C_COMMENTS + r'(?:network|variable)\s+(?:"[^"\n]*"|[^\s{,;]*)\s*\{'),
    Format("hugin", "a Hugin network (.net)", _NETWORK,
           _after("%", r"(?:net|(?:class|(?:discrete\s+|continuous\s+)?node)\s+\w+)\s*\{")),
    Format("uai", "a network in UAI format", (), r"\s*(?:BAYES|MARKOV)\s+\d+\s+\d", _AS_NETWORK),
    Format("dot", "a Graphviz drawing", (),
           _C_COMMENTS + r'(?:strict\s+)?(?:di)?graph(?:\s+(?:\w+|"[^"\n]*"))?\s*\{', _OTHER),
    Format("pajek", "a Pajek graph", (), _after("%", r"\*(?i:vertices|network)\s"), _OTHER),
    Format("slf", "a Galicia context (.slf)", _CONTEXT, r"\s*\[(?i:lattice)\]\s"),
    Format("rcf", "a Galicia family of contexts (.rcf)", (),
           _after("#", r"\[Relational Context\]"), "Save one context as .slf or .cxt."),
    Format("csc", "a Conscript or Anaconda file (.csc)", (),
           r"(?:.*?\n)?\s*FORMAL_CONTEXT\s", "Save the context as .cxt."),
    Format("cxt", "a Burmeister context (.cxt)", _CONTEXT,
           r"\s*B[ \t]*\r?\n(?:[^\n]*\n)?\s*\d+[ \t]*\r?\n\s*\d+[ \t]*\r?\n\s*[^\d\s]"),
    Format("ofn", "an ontology in functional syntax", _ONTOLOGY,
           _after("#", r"Prefix\s*\(\s*[\w.-]*:\s*=|Ontology\s*\(\s*(?:<|\w+\()")),
    Format("omn", "an ontology in Manchester syntax", _ONTOLOGY,
           _after("#", r"Prefix:\s+[\w.-]*:\s*<|Ontology:\s+(?:<|Class:)")),
    Format("obo", "an ontology in OBO", _ONTOLOGY,
           _after("!", r"format-version:\s|\[(?:Term|Typedef)\]\s+id:")),
    Format("turtle", "an ontology in Turtle or N-Triples", _ONTOLOGY,
           _after("#", rf"@?(?i:prefix)\s+[\w.-]*:\s*<|@base\s*<|{_TRIPLE}")),
    Format("fuzzydl", "a knowledge base in fuzzyDL or KRSS", (),
           _after("[#%;]", r"\((?:define-[a-z-]+|instance|implies|related|functional)\s"), _AS_OWL),
    Format("kif", "an ontology in KIF or Common Logic", (),
           _after(";", r"\((?:subclass|documentation|cl[-:]\w+|forall)\s"), _AS_OWL),
    Format("libsvm", "a table in LIBSVM's sparse format", (),
           r"(?:[+-]?[\d.]+(?: +[1-9]\d*:[-+.\deE]+){2,} *\r?\n){2}", _AS_TABLE),
    Format("sql", "an SQL script", (),
           _after(r"--|/\*", r"(?:CREATE|DROP) TABLE |INSERT INTO |BEGIN TRANSACTION;"), _AS_TABLE),
    Format("sssom", "an SSSOM table", ("alignment", "table", "context"),
           _after("#", r"(?=[^\n]*\bsubject_id\b)(?=[^\n]*\bpredicate_id\b)[^\n]*\bobject_id\b")),
)
"""The first that fits is the format. A pattern in bytes sees the raw start, and one in text its
ASCII characters. Plain delimited text shows nothing, and so has no entry."""
# fmt: on


def recognise(content: bytes) -> Format | None:
    """The format that the start of a file shows, if it shows one.

    >>> recognise(b"@RELATION iris\\n").title, recognise(b"age,sex\\n61,f\\n")
    ('an ARFF table', None)
    """
    raw, text = content[: files.OPENING_BYTES], files.opening(content)
    if raw.startswith((b"PK", _OLE)):  # These list their members at the end.
        raw += content[-files.OPENING_BYTES :]
    for known in FORMATS:
        start = raw if isinstance(known.pattern, bytes) else text
        if re.match(known.pattern, start, re.DOTALL):  # type: ignore[arg-type]
            return known
    return None


def expect(kind: Kind, content: bytes, name: str) -> str | None:
    """The key of the content's format, or None if it shows none. Another kind's is refused."""
    found = recognise(content)
    if found is None or kind in found.kinds:
        return found and found.key
    if found.advice and (not found.kinds or kind in _TABLE):
        raise UnreadableFile(name, f"it is {found.title}, which is not read here. {found.advice}")
    advice = _OTHER if found.advice else f"Open it as {with_article(found.kinds[0])}."
    raise UnreadableFile(name, f"it is {found.title}, not {with_article(kind)}. {advice}")
