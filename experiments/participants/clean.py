"""Join one participant's blocks, and decide from their accuracy whether to include them.

It always writes quality.csv. It writes trials.csv, the correct trials, only for someone included.

wug calls it as: python3 clean.py FOLDER
"""

import csv
import os
import re
import sys
from pathlib import Path

# What each column's cells must look like.
COLUMNS = {"items": r"\d+", "correct": "[01]", "rt": r"\d+(\.\d*)?"}


def read_block(path):
    # utf-8-sig drops the byte order mark that Excel writes.
    with open(path, newline="", encoding="utf-8-sig") as file:
        reader = csv.reader(file)
        rows = ([cell.strip().lower() for cell in row] for row in reader)
        rows = (row for row in rows if any(row))
        header = next(rows, [])
        if any(header.count(name) != 1 for name in COLUMNS):
            sys.exit(f"{path}: the first line must name the columns {list(COLUMNS)}, separated by commas, but is {header}")
        for row in rows:
            trial = dict(zip(header, row))
            if len(row) != len(header) or not all(re.fullmatch(form, trial[name]) for name, form in COLUMNS.items()):
                sys.exit(f"{path}:{reader.line_num}: expected {len(header)} cells, with items such as 4, "
                         f"correct as 0 or 1, and rt such as 512.5, but found {row}")
            yield trial


def write(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main(folder):
    blocks = sorted(path for path in Path(folder).iterdir() if path.suffix.lower() == ".csv")
    trials = [trial for path in blocks for trial in read_block(path)]
    if not trials:
        sys.exit(f"{folder}: no CSV file here has a trial")
    correct = [trial for trial in trials if trial["correct"] == "1"]
    accuracy = len(correct) / len(trials)
    included = accuracy >= float(os.environ["least_accuracy"])

    write("quality.csv", [["trials", "accuracy", "included"], [len(trials), f"{accuracy:.3f}", "yes" if included else "no"]])
    if included:
        write("trials.csv", [["items", "rt"]] + [[trial["items"], trial["rt"]] for trial in correct])


if __name__ == "__main__":
    main(*sys.argv[1:])
