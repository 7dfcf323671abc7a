#!/usr/bin/python3
"""Turns the benchmark's CSV into a Markdown table, a summary and, if asked, a chart."""
import argparse
import csv
from dataclasses import dataclass
from statistics import geometric_mean

CONTENDERS = ["Tessera", "LIBXSMM 1", "LIBXSMM 2", "Eigen", "stock", "stock contracted"]
LIBXSMM = CONTENDERS[1:3]


@dataclass
class Result:
    types: str
    group: str
    shape: str
    instruction: str
    shares: dict[str, float]  # Of the peak; a contender that has no code is left out.

    def ratio(self, *peers: str) -> float:
        return self.shares["Tessera"] / max(self.shares.get(peer, 0) for peer in peers)

    def has_peers(self) -> bool:
        return len(self.shares) > 1


def read(path: str) -> list[Result]:
    with open(path) as file:
        rows = list(csv.DictReader(file))
    peaks: dict[str, float] = {}
    for row in rows:
        peaks[row["instruction"]] = max(peaks.get(row["instruction"], 0), float(row["peak"]))
    print("Peak Gop/s:", ", ".join(f"{name} {peak:.0f}" for name, peak in peaks.items()), "\n")
    return [Result(row["types"], row["group"], row["shape"].replace("x", "×"), row["instruction"],
                   {name: float(row[name]) / peaks[row["instruction"]]
                    for name in CONTENDERS if float(row[name])}) for row in rows]


def print_table(results: list[Result]) -> None:
    print("| M×N×K |", " | ".join(CONTENDERS), "| Tessera ÷ best other |")
    print("|---" + "|--:" * (len(CONTENDERS) + 1) + "|")
    for r in results:
        shares = (f"{r.shares[name]:.0%}" if name in r.shares else "" for name in CONTENDERS)
        ratio = f"{r.ratio(*CONTENDERS[1:]):.2f}" if r.has_peers() else ""
        print(f"| {r.types} {r.shape} |", " | ".join(shares), f"| {ratio} |")
    print()


def print_summary(results: list[Result]) -> None:
    for name, chosen in {
        "f32, the table": [r for r in results if (r.types, r.group) == ("f32", "table")],
        "f64, the table": [r for r in results if (r.types, r.group) == ("f64", "table")],
        "f32, random shapes": [r for r in results if (r.types, r.group) == ("f32", "random")],
        "f64, random shapes": [r for r in results if (r.types, r.group) == ("f64", "random")],
    }.items():
        if any(peer in chosen[0].shares for peer in LIBXSMM):
            ratios = [r.ratio(*LIBXSMM) for r in chosen]
            print(f"{name}: {geometric_mean(ratios):.2f}× the faster LIBXSMM,",
                  f"and at worst {min(ratios):.2f}×")
        worst = min(chosen, key=lambda r: r.ratio(*CONTENDERS[1:]))
        print(f"{name}: at worst {worst.ratio(*CONTENDERS[1:]):.2f}× the best other",
              f"({worst.shape})")


def draw(results: list[Result], path: str) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "0", "font.size": 9})
    colours = ["#0b57d0", "#f9ab00", "#e8710a", "#188038", "#bdc1c6", "#5f6368"]
    figure = Figure(figsize=(10, 6), layout="constrained")
    for axes, types in zip(figure.subplots(2, sharex=True), ["f32", "f64"]):
        chosen = [r for r in results if (r.types, r.group) == (types, "table")]
        for index, (name, colour) in enumerate(zip(CONTENDERS, colours)):
            axes.bar([place + (index - 2.5) / 7 for place in range(len(chosen))],
                     [100 * r.shares.get(name, 0) for r in chosen], 1 / 7, label=name, color=colour)
        axes.set_xticks(range(len(chosen)), [r.shape for r in chosen], rotation=30)
        axes.set(ylim=(0, 100), ylabel=f"{types}, % of peak")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="upper left", bbox_to_anchor=(0.07, 1))
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv")
    parser.add_argument("--chart", help="the image file to write")
    options = parser.parse_args()
    results = read(options.csv)
    print_table(results)
    print_summary(results)
    if options.chart:
        draw(results, options.chart)


if __name__ == "__main__":
    main()
