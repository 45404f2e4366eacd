"""Clinical tables, each with a column ``target``."""

import numpy as np
import pandas as pd
from sklearn import datasets

import workbench as wb
from benchmarks.harness import DATA
from benchmarks.inputs.heart_ontology import COLUMNS

PIMA_COLUMNS = [
    "pregnancies",
    "glucose",
    "pressure",
    "skin",
    "insulin",
    "bmi",
    "pedigree",
    "age",
    "target",
]


def heart(*, zeros_missing: bool = False) -> pd.DataFrame:
    """The 920 patients of four hospitals. A cholesterol of 0 was not measured."""
    paths = sorted((DATA / "tables" / "heart").glob("processed.*.data"))
    table = pd.concat([wb.load_table(path, columns=COLUMNS) for path in paths], ignore_index=True)
    table["target"] = table.pop("disease") > 0
    return table.replace({"cholesterol": 0}, np.nan) if zeros_missing else table


def pima(*, zeros_missing: bool = False) -> pd.DataFrame:
    table = wb.load_table(DATA / "tables" / "pima-indians-diabetes.csv", columns=PIMA_COLUMNS)
    return table.replace(dict.fromkeys(PIMA_COLUMNS[1:6], 0), np.nan) if zeros_missing else table


def wisconsin() -> pd.DataFrame:
    return datasets.load_breast_cancer(as_frame=True).frame
