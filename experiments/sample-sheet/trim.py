"""Print each read of a FASTQ file, up to where its adapter begins.

wug calls it as: python3 trim.py READS.fastq ADAPTER
"""

import re
import sys


def main(path, adapter):
    if not re.fullmatch("[ACGT]+", adapter.upper()):
        sys.exit(f"the adapter {adapter!r} is not a sequence of A, C, G and T\nhint: correct it in samples.csv")
    with open(path, encoding="utf-8-sig") as file:
        lines = file.read().rstrip().splitlines()
    for start in range(0, len(lines), 4):
        record = lines[start:start + 4]
        if len(record) < 4 or not record[0].startswith("@") or not record[2].startswith("+"):
            sys.exit(f"{path}:{start + 1}: expected the four lines of a read: @name, bases, + and qualities")
        print(record[1].strip().upper().partition(adapter.upper())[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
