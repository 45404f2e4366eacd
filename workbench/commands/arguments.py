"""The arguments and the help of each command. This imports nothing slow, so that help is quick."""

from argparse import ArgumentParser, BooleanOptionalAction, RawDescriptionHelpFormatter

_EXIT_CODES = """exit codes: 0 done; 1 a check failed; 2 wrong arguments;
  3 an input was refused; 4 the workbench failed; 130 interrupted"""
_MODEL = "a network file, an ontology with a network inside, or a project's folder"
_ONTOLOGY = "ontology files, read as one, or a project's folder"
_RULES = {
    "--require": "an arc that must be there",
    "--forbid": "an arc that must not",
    "--likely": "an arc that needs less evidence",
}


def _convert(parser: ArgumentParser) -> None:
    """Convert ontologies, networks, tables, contexts and alignments by file ending."""
    parser.add_argument("files", nargs="+", metavar="FILE", help="several ontologies are merged")
    parser.add_argument("output", help="the file to write")
    parser.add_argument("--alignment", action="store_true", help="an .rdf file is an alignment")
    _table_reading(parser)


def _learn(parser: ArgumentParser) -> None:
    """Learn a network's tables by EM, and print each iteration's log-likelihood."""
    parser.add_argument("model", help=f"{_MODEL}; with --suggest, a table")
    parser.add_argument("table", nargs="?", help="the cases (default: those in the model)")
    parser.add_argument("--save", required=True, metavar="FILE", help="a network or ontology file")
    parser.add_argument("--suggest", metavar="TARGET", help="design a network for this column")
    parser.add_argument("--codebook", metavar="FILE", help="with --suggest: what the columns mean")
    parser.add_argument("--population", metavar="CLASS", help="with --suggest: what a row is")
    parser.add_argument("--id", metavar="COLUMN", help="with --suggest: the rows' names")
    parser.add_argument(
        "--individuals", action="store_true", help="with --suggest: save the rows in the ontology"
    )
    group = parser.add_argument_group("with --suggest: the arcs and the states")
    group.add_argument("--structure", help="auto (default), naive, tree, graph or search")
    for rule, meaning in _RULES.items():
        group.add_argument(
            rule, action="append", default=[], nargs=2, metavar=("FROM", "TO"), help=meaning
        )
    group.add_argument(
        "--tier",
        action="append",
        default=[],
        type=_names,
        metavar="A,B",
        help="once for each group of columns, causes first",
    )
    group.add_argument(
        "--not-measured", type=_names, default=[], metavar="A,B", help="their gaps are evidence"
    )
    _learning(parser)


def _validate(parser: ArgumentParser) -> None:
    """Score a network in folds or on an outside cohort, and print each figure's interval."""
    parser.add_argument("model", help=_MODEL)
    parser.add_argument("table", nargs="?", help="the cases (default: those in the model)")
    parser.add_argument("--target", metavar="NODE", help="default: the network's")
    parser.add_argument("--cohort", metavar="FILE", help="score the network as it stands on these")
    parser.add_argument("--folds", type=int, metavar="N", help="default: 10")
    parser.add_argument("--repeats", type=int, metavar="N", help="how often to deal the folds")
    parser.add_argument("--groups", metavar="COLUMN", help="rows that share it stay together")
    parser.add_argument(
        "--baselines", action="store_true", help="also logistic regression and boosting"
    )
    parser.add_argument("--method", type=_names, default=["virtual"], help="as for query")
    parser.add_argument("--state", help="the positive one (default: the rarest)")
    parser.add_argument("--threshold", type=float, default=0.5, help="for calling it (0.5)")
    parser.add_argument("--show", choices=["figures", "predictions", "shifts"], default="figures")
    _learning(parser)


def _learning(parser: ArgumentParser) -> None:
    parser.add_argument("--weights", metavar="COLUMN", help="how many cases each row stands for")
    parser.add_argument(
        "--objective",
        choices=("auto", "likelihood", "prediction"),
        help="count the tables, or tune them for the target (default: tune a suggested network)",
    )
    parser.add_argument("--max-iterations", type=int, metavar="N")
    parser.add_argument("--tolerance", type=float, help="0 runs every iteration")
    parser.add_argument("--smoothing", type=float, help="cases added to each cell")
    parser.add_argument("--restarts", type=int, metavar="N", help="how many starts to try")
    parser.add_argument("--seed", type=int)
    _column_matching(parser)
    _table_reading(parser)
    _table_writing(parser)


def _query(parser: ArgumentParser) -> None:
    """Print the probability of each state, given findings."""
    parser.add_argument("model", help=_MODEL)
    parser.add_argument(
        "findings",
        nargs="*",
        metavar="FINDING",
        help="smoke=yes, age=61, xray=yes:0.7,no:0.3 or 'stage!=late'",
    )
    parser.add_argument("--do", action="append", default=[], metavar="NODE=STATE", help="intervene")
    parser.add_argument("--causal", action="store_true", help="take arcs from data for causes")
    _inference(parser, "every node")


def _decide(parser: ArgumentParser) -> None:
    """Say what to do, given findings, and print each option's expected utility."""
    parser.add_argument("model", help=_MODEL)
    parser.add_argument("findings", nargs="*", metavar="FINDING", help="as for query, or test=yes")
    parser.add_argument(
        "--show", choices=["options", "policies", "tests", "tipping"], default="options"
    )
    parser.add_argument("--method", default="virtual", help="as for query")
    _table_writing(parser)


def _predict(parser: ArgumentParser) -> None:
    """Score every row of a table."""
    parser.add_argument("model", help=_MODEL)
    parser.add_argument("table", nargs="?", help="the cases (default: those in the model)")
    _column_matching(parser)
    _table_reading(parser)
    _inference(parser, "the network's target, or else every node")


def _check(parser: ArgumentParser) -> None:
    """Check that an ontology is consistent and has no empty class, and print each fault."""
    parser.add_argument("files", nargs="+", metavar="FILE", help=_ONTOLOGY)
    parser.add_argument("--seconds", type=float, help="the time limit (30)")
    parser.add_argument(
        "--allow-undecided", action="store_true", help="exit with 0 unless a fault was found"
    )
    _table_writing(parser)


def _completeness(parser: ArgumentParser) -> None:
    """List the relations that an ontology or a context is probably missing."""
    parser.add_argument("files", nargs="+", metavar="FILE", help=f"{_ONTOLOGY}; or a context")
    parser.add_argument("--relation", action="append", help="such as rdf:type (default: all)")
    parser.add_argument("--top", type=int, default=100, metavar="N", help="suggestions (100)")
    parser.add_argument(
        "--fail-above", type=int, metavar="N", help="exit with 1 if more are likely missing"
    )
    _table_reading(parser)
    _table_writing(parser)


def _explore(parser: ArgumentParser) -> None:
    """Put questions to an expert until all rules between some classes are known."""
    parser.add_argument("files", nargs="+", metavar="FILE", help=f"{_ONTOLOGY}; or a context")
    parser.add_argument(
        "--answers", required=True, metavar="FILE", help="a .json file to keep them in and resume"
    )
    parser.add_argument("--about", metavar="CLASS", help="confine the questions to this class")
    parser.add_argument("--ask", action="append", metavar="NAME", help="a class or an attribute")
    parser.add_argument(
        "--closed", action=BooleanOptionalAction, help="an empty cell means no (default: in tables)"
    )
    parser.add_argument("--save", metavar="FILE", help="the ontology or .cxt with the answers")
    _table_reading(parser)
    _table_writing(parser)


def _match(parser: ArgumentParser) -> None:
    """Find the entities of two ontologies that mean the same."""
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument(
        "--save", metavar="FILE", help=".sssom.tsv, .rdf, .ttl, .skos.ttl, .logmap.txt"
    )
    parser.add_argument("--method", help="markov_logic, markov_network or bayesian_network")
    parser.add_argument("--threshold", type=float, help="the least probability to keep")
    parser.add_argument("--many", action="store_true", help="let an entity match several")
    parser.add_argument("--subsumption", action="store_true", help="add narrower and broader")
    parser.add_argument("--start-from", metavar="FILE", help="a partial alignment to build on")
    parser.add_argument("--reference", metavar="FILE", help="an alignment to score against")
    parser.add_argument("--embeddings", nargs="?", const=True, default=False, metavar="MODEL")
    parser.add_argument("--wordnet", metavar="FOLDER")
    parser.add_argument("--background", metavar="FILE", help="a third ontology, for its synonyms")
    _table_writing(parser)


def _axioms(parser: ArgumentParser) -> None:
    """Propose the axioms that an ontology's facts support."""
    parser.add_argument("files", nargs="+", metavar="FILE", help=_ONTOLOGY)
    parser.add_argument("--patterns", type=_names, metavar="P5,P6", help="default: P1 to P12")
    parser.add_argument("--min-score", type=float, metavar="SCORE")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--save", metavar="FILE", help="write the proposals as OWL")
    _table_writing(parser)


def _define(parser: ArgumentParser) -> None:
    """Learn what defines a class, from examples of it."""
    given = "a class, an expression, a SPARQL query, or a file of a query or of a name a line"
    parser.add_argument("files", nargs="+", metavar="FILE", help=_ONTOLOGY)
    parser.add_argument("--positives", required=True, metavar="EXAMPLES", help=given)
    parser.add_argument("--negatives", metavar="EXAMPLES", help="default: the others of their kind")
    parser.add_argument("--ignore", type=_names, metavar="A,B", help="classes and properties")
    parser.add_argument("--fuzzy", action="store_true", help="give thresholds soft edges")
    parser.add_argument("--max-length", type=int, metavar="N", help="the most symbols")
    parser.add_argument("--folds", type=int, metavar="N", help="0 skips cross-validation")
    parser.add_argument("--seed", type=int)
    parser.add_argument(
        "--save", metavar="FILE", help="write the ontology with the best as a class"
    )
    parser.add_argument("--name", default="Learned class", help="with --save: the class's name")
    parser.add_argument(
        "--members", action="store_true", help="with --save: state the members OWL cannot infer"
    )
    _table_writing(parser)


def _report(parser: ArgumentParser) -> None:
    """Write a project's report as one HTML file."""
    parser.add_argument("project", help="a project's name or folder")
    parser.add_argument("-o", "--output", default="report.html", metavar="FILE")


def _calculator(parser: ArgumentParser) -> None:
    """Write a network as one HTML file that answers questions offline."""
    parser.add_argument("model", help=_MODEL)
    parser.add_argument("-o", "--output", default="calculator.html", metavar="FILE")
    parser.add_argument("--target", metavar="NODE", help="default: the network's target")
    parser.add_argument("--state", help="the outcome to show")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _column_matching(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("matching columns to nodes")
    group.add_argument("--read", action="append", default=[], metavar="COLUMN=NODE")
    group.add_argument("--ignore", type=_names, default=[], metavar="A,B", help="columns to skip")


def _table_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table")
    group.add_argument("--columns", type=_names, metavar="A,B", help="names, if it has no header")
    group.add_argument("--missing", type=_names, metavar="A,B", help="cells that mean 'not known'")
    group.add_argument("--text", type=_names, metavar="A,B", help="columns to keep as written")
    group.add_argument("--encoding", help="such as cp1251, if letters look wrong")
    group.add_argument("--sheet", help="the sheet of a workbook")
    group.add_argument("--separator", metavar="SIGN", help="such as ';' (default: detected)")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")


def _table_writing(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=["csv", "json"], default="csv", help="of what is printed"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write that to a table file instead")


def _inference(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--target", action="append", metavar="NODE", help=f"default: {default}")
    parser.add_argument(
        "--method", default="virtual", help="virtual (default), distribution or soft"
    )
    parser.add_argument("--approximate", action="store_true", help="use loopy belief propagation")
    _table_writing(parser)


COMMANDS = {
    "convert": ("conversion", _convert),
    "learn": ("networks", _learn),
    "validate": ("validating", _validate),
    "query": ("networks", _query),
    "decide": ("decisions", _decide),
    "predict": ("networks", _predict),
    "check": ("ontologies", _check),
    "completeness": ("ontologies", _completeness),
    "explore": ("exploring", _explore),
    "match": ("ontologies", _match),
    "axioms": ("ontologies", _axioms),
    "define": ("ontologies", _define),
    "report": ("projects", _report),
    "calculator": ("projects", _calculator),
}
"""For each command, the module beside this one that runs it, and what declares its arguments."""


def parser_for(command: str | None) -> ArgumentParser:
    parser = ArgumentParser(
        "workbench", epilog=_EXIT_CODES, formatter_class=RawDescriptionHelpFormatter
    )
    if command:
        declare = COMMANDS[command][1]
        parser.prog, parser.description = f"workbench {command}", declare.__doc__
        declare(parser)
        return parser
    listed = "".join(f"\n  {name:<14}{declare.__doc__}" for name, (_, declare) in COMMANDS.items())
    parser.description = f"Start the app, or run a command (each has its own --help):\n{listed}"
    parser.add_argument("project", nargs="?", help="a project's name or folder (default: the last)")
    parser.add_argument("--port", type=int, metavar="N")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser
