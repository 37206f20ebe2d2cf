#!/usr/bin/env python3
"""Compare the output of `lattiq bench --json` on an H100 with QUDA's seconds in quda.json.

chart.py RUN.json            prints the chart, as SVG
chart.py RUN.json --table    prints the table, as Markdown
"""
import argparse
import json
import math
from pathlib import Path
from typing import Any, Optional

LEFT, TOP, ROW, WIDTH = 130, 48, 20, 560


def format_seconds(seconds: Optional[float]) -> str:
    if seconds is None:
        return ""
    scale, unit = (1e6, "us") if seconds < 2e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    value = seconds * scale
    return f"{value:.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def table(rows: dict[str, Any], quda: dict[str, float]) -> list[str]:
    lines = ["| row | lattiq | QUDA | speed-up | limit |", "|---|--:|--:|--:|--:|"]
    for name, row in rows.items():
        ratio = f"{quda[name] / row['seconds']:.2f}" if name in quda else ""
        times = [format_seconds(seconds) for seconds in (row["seconds"], quda.get(name), row["limit_seconds"])]
        lines.append(f"| `{name}` | {times[0]} | {times[1]} | {ratio} | {times[2]} |")
    return lines


def place(ratio: float) -> float:
    """Along a logarithmic axis from 0.8 to 8."""
    return round(LEFT + WIDTH * math.log10(ratio / 0.8), 1)


def chart(rows: dict[str, Any], quda: dict[str, float]) -> list[str]:
    names = [name for name in rows if name in quda]
    bottom = TOP + ROW * len(names)
    size = f'width="{LEFT + WIDTH + 30}" height="{bottom + 30}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect {size} fill="white"/>',
        '<text x="10" y="20" font-size="14">Speed-up over QUDA on one H100</text>',
        '<text x="10" y="37" fill="#555">A red mark is where the memory bandwidth ends.</text>',
    ]
    for tick in (1, 1.5, 2, 3, 5, 8):
        lines.append(f'<path d="M{place(tick)} {TOP}V{bottom}" stroke="{"#333" if tick == 1 else "#ddd"}"/>')
        lines.append(f'<text x="{place(tick)}" y="{bottom + 16}" text-anchor="middle">{tick}x</text>')
    for index, name in enumerate(names):
        y = TOP + ROW * index + ROW // 2
        ratio = quda[name] / rows[name]["seconds"]
        lines.append(f'<text x="{LEFT - 20}" y="{y + 4}" text-anchor="end">{name}</text>')
        lines.append(f'<path d="M{place(1)} {y}H{place(ratio)}" stroke="#2a6fb0" stroke-width="12"/>')
        if rows[name]["limit_seconds"]:
            limit = place(quda[name] / rows[name]["limit_seconds"])
            lines.append(f'<path d="M{limit} {y - 8}v16" stroke="#c22" stroke-width="2"/>')
    return [*lines, "</svg>"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", type=Path)
    parser.add_argument("--table", action="store_true")
    options = parser.parse_args()
    quda = json.loads(Path(__file__).with_name("quda.json").read_text())
    print("\n".join((table if options.table else chart)(json.loads(options.run.read_text())["rows"], quda)))


if __name__ == "__main__":
    main()
