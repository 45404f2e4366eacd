"""The sizes past which a job is refused. ``docs/limits.md`` explains them.

Read them as ``limits.NAME`` at the time of use, so that a program can raise one.
"""

FILE_BYTES = 4 * 2**30
UNPACKED_BYTES = 4 * 2**30
UNPACKED_RATIO = 200
EXPRESSION_DEPTH = 100
TABLE_CELLS = 1_000_000_000
SHEET_CELLS = 50_000_000
QUERY_ROWS = 5_000_000
ENTAILMENTS = 100_000_000
NODE_CELLS = 20_000_000
TREE_CELLS = 100_000_000
COMBINATIONS = 2**18
CONCEPTS = 2_000_000
IMPLICATIONS = 200_000
REASONING_SECONDS = 30
