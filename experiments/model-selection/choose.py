"""Print the k with the lowest mean error, as a table of one row.

The first column names a value of the axis "best", and the second is a parameter of its tasks.

wug calls it as: python3 choose.py ERRORS.csv
"""

import csv
import sys

with open(sys.argv[1], newline="", encoding="utf-8") as file:
    k = min(csv.DictReader(file), key=lambda row: float(row["mean"]))["k"]
print("name,k")
print(f"k{k},{k}")
