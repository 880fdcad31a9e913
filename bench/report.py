"""Lays out benchmark results: as tables on standard output, or as the tables and chart of docs/benchmarks.md."""

import argparse
import math
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

TITLES = {"clients": "Python clients under olc-run", "compile": "Compiling", "cache": "The cache on clusters",
          "runtime": "Launches and memory", "ops": "The kernel library"}
LONG_TABLE = 30


@dataclass
class Row:
    what: str
    baseline: str
    baseline_figure: str
    figure: str
    unit: str
    ratio: float
    faster: bool
    target: float
    verdict: str

    def phrase(self, ratio: float) -> str:
        number = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        return f"{number}x faster" if self.faster else f"{number}x"

    def cells(self) -> list[str]:
        target = ("" if self.faster else "at most ") + self.phrase(self.target) if self.target else ""
        return [self.what, self.baseline, f"{float(self.baseline_figure):,g} {self.unit}",
                f"{float(self.figure):,g} {self.unit}", self.phrase(self.ratio),
                target + (" (**missed**)" if self.verdict == "missed" else "")]


@dataclass
class Suite:
    title: str
    hardware: list[str]
    rows: list[Row]


def read(path: Path, title: str) -> Suite:
    suite = Suite(title, [], [])
    for line in path.read_text().splitlines():
        if line.startswith("#"):
            suite.hardware.append(line.lstrip("# "))
        elif line:
            what, baseline, before, after, unit, ratio, kind, target, verdict = line.split("\t")
            suite.rows.append(Row(what, baseline, before, after, unit, float(ratio), kind == "faster", float(target),
                                  verdict))
    return suite


def tables(suites: list[Suite], aligned: bool) -> str:
    lines = []
    for suite in suites:
        table = [["what", "baseline", "baseline's", "olc's", "ratio", "target"], ["---"] * 6]
        table += [row.cells() for row in suite.rows]
        widths = [max(len(cells[column]) for cells in table) if aligned else 0 for column in range(6)]
        lines += [f"### {suite.title}", "", "; ".join(dict.fromkeys(suite.hardware)), ""]
        body = ["| " + " | ".join(map(str.ljust, cells, widths)) + " |" for cells in table]
        if not aligned and len(suite.rows) > LONG_TABLE:
            missed = sum(row.verdict == "missed" for row in suite.rows)
            summary = f"{len(suite.rows)} rows, of which {missed} miss their target"
            body = [f"<details><summary>{summary}</summary>", "", *body, "", "</details>"]
        lines += body + [""]
    return "\n".join(lines)


def chart(suites: list[Suite]) -> str:
    """A bar for each speed-up that has a target, on a logarithmic scale. Of many alike, the worst and the best."""
    rows: list[Row] = []
    for suite in suites:
        for target in dict.fromkeys(row.target for row in suite.rows if row.faster and row.target > 1):
            alike = sorted((row for row in suite.rows if row.faster and row.target == target), key=lambda r: r.ratio)
            rows += alike if len(alike) <= 4 else [alike[0], alike[-1]]
    left, decade, step = 470, 95, 20
    height = step * len(rows) + 50

    def x_of(ratio: float) -> float:
        return left + decade * math.log10(max(ratio, 1))

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="1000" height="{height}" font-family="sans-serif" '
             'font-size="12">', '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="{left - 8}" y="16" text-anchor="end">times faster than the baseline; | marks the target</text>']
    for power in range(5):
        x = x_of(10 ** power)
        parts.append(f'<path d="M{x} 22V{height - 10}" stroke="#ddd"/>'
                     f'<text x="{x}" y="16" text-anchor="middle">{10 ** power:,}</text>')
    for index, row in enumerate(rows):
        y = 30 + step * index
        colour = "#d9822b" if row.verdict == "missed" else "#3a7ca5"
        parts.append(f'<text x="{left - 8}" y="{y + 11}" text-anchor="end">{escape(row.what[:78])}</text>'
                     f'<rect x="{left}" y="{y}" width="{x_of(row.ratio) - left:.1f}" height="14" fill="{colour}"/>'
                     f'<path d="M{x_of(row.target):.1f} {y - 2}v18" stroke="black" stroke-width="2"/>'
                     f'<text x="{x_of(max(row.ratio, row.target)) + 6:.1f}" y="{y + 11}">'
                     f'{row.phrase(row.ratio).removesuffix(" faster")}</text>')
    return "\n".join(parts) + "\n</svg>\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--publish", type=Path, metavar="DOCS")
    arguments = parser.parse_args()
    paths = {arguments.results / f"{name}.tsv": title for name, title in TITLES.items()}
    suites = [read(path, title) for path, title in paths.items() if path.exists()]
    if not arguments.publish:
        print(tables(suites, aligned=True))
        return
    page = arguments.publish / "benchmarks.md"
    generated = f"<!-- generated -->\n{tables(suites, aligned=False)}<!-- end -->"
    page.write_text(re.sub("<!-- generated -->.*<!-- end -->", lambda _: generated, page.read_text(), flags=re.S))
    (arguments.publish / "benchmarks.svg").write_text(chart(suites))


if __name__ == "__main__":
    main()
