"""A made-up ward: a tidy table, and the same cases in a workbook as people really keep one."""

import numpy as np
import pandas as pd
from openpyxl import Workbook

CODEBOOK = [
    ["Variable", "Label", "Units", "Reference range", "Min", "Max", "Codes", "Source"],
    ["Potassium", "Serum potassium", "mmol/L", "3,5–5,0", 1, 10, None, "lab"],
    ["CRP", "C-reactive protein", "mg/L", "<5", None, None, "-9 = not measured", "lab"],
    ["sex", None, None, "n/a", None, None, "1=male, 2=female", None],
    ["Hb", "Haemoglobin", "g/dL", "M 13-17, F 12-15", None, None, None, "lab"],
]


def ward(rows=160, seed=0):
    rng = np.random.default_rng(seed)
    ill = rng.random(rows) < 0.4
    table = pd.DataFrame(
        {
            "Patient no": [f"P{number:03}" for number in range(rows)],
            "Age (years)": rng.normal(55 + 12 * ill, 10).round(),
            "sex": rng.choice(["male", "female"], rows),
            "Potassium": rng.normal(4.2 + 0.9 * ill, 0.5).round(1),
            "CRP": rng.lognormal(0.8 + ill, 0.6).round(1),
            "Hb": rng.normal(13.5 - ill, 1.2).round(1),
            "smoker": np.where(rng.random(rows) < 0.2 + 0.4 * ill, "yes", "no"),
            "Diagnosis": np.where(ill, "Kidney disease", "Healthy"),
        }
    )
    for column in ("Potassium", "CRP", "smoker", "Diagnosis"):
        table[column] = table[column].mask(rng.random(rows) < 0.08)
    return table


def untidy_workbook(path):
    table, book = ward(), Workbook()
    notes, sheet = book.active, book.create_sheet("Ward 3")
    notes.title = "Codebook"
    for row in (["What the columns mean"], [], *CODEBOOK):
        notes.append(row)
    table["sex"] = table["sex"].map({"male": 1, "female": 2})
    table["CRP"] = table["CRP"].fillna(-9)
    table["Potassium"] = table["Potassium"].astype(object).fillna("n/a")
    table.loc[table["Potassium"].tolist().index("n/a"), "Potassium"] = 45
    table.loc[::3, "smoker"] = " " + table["smoker"][::3].str.upper()
    table["Admitted"] = pd.date_range("2025-01-01", periods=len(table)).strftime("%Y-%m-%d")
    for row in (["Renal clinic, spring audit"], [], list(table)):
        sheet.append(row)
    for place, row in enumerate(table.astype(object).where(table.notna(), None).to_numpy()):
        sheet.append(list(row))
        if place == 50:
            sheet.append([])
    book.save(path)
    return path
