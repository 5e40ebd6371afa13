"""Count the reads that are part of exactly one gene, and print a row for each gene.

wug calls it as: python3 count.py GENES.fasta TRIMMED.txt
"""

import csv
import sys
from pathlib import Path


def main(genes_path, reads_path):
    genes = {}
    for record in ("\n" + Path(genes_path).read_text(encoding="utf-8-sig")).split("\n>")[1:]:
        title, _, bases = record.partition("\n")
        genes[title.split()[0]] = "".join(bases.split()).upper()

    reads = Path(reads_path).read_text(encoding="utf-8").split()
    counts = dict.fromkeys(genes, 0)
    for read in reads:
        found = [name for name, bases in genes.items() if read in bases]
        if len(found) == 1:
            counts[found[0]] += 1
    total = sum(counts.values())
    if total == 0:
        sys.exit(f"no read is part of exactly one gene of {genes_path}\nhint: check this sample's adapter in samples.csv")
    print(f"counted {total} of {len(reads)} reads", file=sys.stderr)  # see: wug log count

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["gene", "count", "percent"])
    writer.writerows([name, count, f"{100 * count / total:.3f}"] for name, count in counts.items())


if __name__ == "__main__":
    main(*sys.argv[1:])
