"""Predict the column "growth", and print the absolute error for each held-out row.

wug calls it as one of:

    python3 model.py validate TRAIN.csv               nearest neighbours, on one fold
    python3 model.py neighbours TRAIN.csv TEST.csv    nearest neighbours
    python3 model.py mean TRAIN.csv TEST.csv          the baseline

The axes and params of experiment.yaml are environment variables; a list comes as JSON.
"""

import csv
import json
import math
import os
import statistics
import sys


def read(path, features):
    """Return each row's features and growth."""
    columns = [name.lower() for name in features] + ["growth"]
    # utf-8-sig drops the byte order mark that Excel writes.
    with open(path, newline="", encoding="utf-8-sig") as file:
        reader = csv.reader(file)
        rows = (row for row in reader if any(map(str.strip, row)))
        header = [name.strip().lower() for name in next(rows, [])]
        if any(header.count(name) != 1 for name in columns):
            sys.exit(f"{path}: the first line must name the columns {columns}, separated by commas, but is {header}")
        examples = []
        for row in rows:
            try:
                numbers = [float(row[header.index(name)]) for name in columns]
            except (ValueError, IndexError):
                numbers = [math.nan]
            if len(row) != len(header) or not all(map(math.isfinite, numbers)):
                sys.exit(f"{path}:{reader.line_num}: expected {len(header)} cells, with a number for each of {columns}")
            examples.append((numbers[:-1], numbers[-1]))
    return examples


def main(mode, train_path, test_path=None):
    features = [] if mode == "mean" else json.loads(os.environ["features"])
    train = read(train_path, features)
    if mode == "validate":
        fold, folds = int(os.environ["fold"]), int(os.environ["folds"])
        if not 1 <= fold <= folds:
            sys.exit(f"there is no fold {fold} of {folds}\nhint: make folds agree with the axis fold in experiment.yaml")
        test = train[fold - 1::folds]
        del train[fold - 1::folds]
    else:
        test = read(test_path, features)

    k = len(train) if mode == "mean" else int(os.environ["k"])
    print("model,error")
    for point, growth in test:
        nearest = sorted(train, key=lambda example: math.dist(example[0], point))[:k]
        guess = statistics.fmean(known for _, known in nearest)
        print(f"{'mean' if mode == 'mean' else 'neighbours'},{abs(guess - growth):.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
