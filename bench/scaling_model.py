#!/usr/bin/env python3
"""A MODEL of axeb's LU in double precision on 8 to 1024 GPUs. docs/benchmarks.md explains it."""

from __future__ import annotations

import argparse
import json
import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from operator import mul, sub
from pathlib import Path
from typing import Any, NamedTuple

WORD = 8
LARGEST_BUFFER = 4 << 20  # of the swaps left of the panel

# ---- What the algorithm sends ----


class Traffic(NamedTuple):
    messages_sent: float = 0
    bytes_sent: float = 0
    messages_received: float = 0
    bytes_received: float = 0


def traffic(sent: Iterable[float] = (), received: Iterable[float] = ()) -> Traffic:
    """Of messages with these sizes. Empty ones are not sent."""
    out, into = [b for b in sent if b], [b for b in received if b]
    return Traffic(len(out), sum(out), len(into), sum(into))


class Step(NamedTuple):
    """One rank's messages in one step. Only the panel's grid column has the first three."""

    gather: Traffic
    scatter: Traffic
    left_swaps: Traffic
    notice: int  # the bytes broadcast along its grid row
    exchange: Traffic  # with the bytes for each column that it holds right of the panel


def whole_of_each_column(steps: list[Step], right: list[tuple[int, ...]]) -> Iterable[Traffic]:
    """In one grid row. right[col][k] is how many columns that rank holds right of panel k."""
    notices = traffic(received=(s.notice for s in steps))
    exchanges = list(zip(*(s.exchange for s in steps)))
    for col, counts in enumerate(right):
        own = steps[col :: len(right)]
        parts = [part for s in own for part in (s.gather, s.scatter, s.left_swaps)]
        messages, size, _, _ = traffic(s.notice for s in own)
        parts += [notices, Traffic(messages, size, -messages, -size)]
        weights: list[Sequence[int]] = 2 * [list(map(bool, counts)), counts]
        parts.append(Traffic(*(sum(map(mul, e, w)) for e, w in zip(exchanges, weights))))
        yield Traffic(*map(sum, zip(*parts)))


def deal(n: int, block: int, processes: int) -> list[int]:
    """How many of the first n rows or columns each process holds."""
    rounds, last = divmod(n // block, processes)
    least = rounds * block
    return [least + block] * last + [least + n % block] + [least] * (processes - last - 1)


class Layout(NamedTuple):
    n: int
    rows: int
    cols: int
    block: int

    def steps(self) -> range:
        return range(math.ceil(self.n / self.block))

    def start(self, k: int) -> int:
        return min(k * self.block, self.n)

    def beyond(self, k: int, processes: int) -> list[int]:
        """Each process's rows, or columns, after those of step k."""
        done = deal(self.start(k + 1), self.block, processes)
        return list(map(sub, deal(self.n, self.block, processes), done))

    def step(self, k: int, row: int, below: list[int]) -> Step:
        """`below` is beyond(k, rows). Swaps are expected values, for pivots drawn at random."""
        width, top = self.start(k + 1) - self.start(k), k % self.rows
        others = [p for p in range(self.rows) if p != row]

        def notice(p: int) -> int:
            return (
                math.ceil(width / 64) * 256 + math.ceil((width + below[p]) / 8) * 8 * width * WORD
            )

        chance = width / (self.n - self.start(k))  # that a row becomes a pivot row
        sinking = [WORD * chance * count for count in below]
        rising = [size + WORD * chance * width * (p == top) for p, size in enumerate(sinking)]
        out, into = [rising[row]] * len(others), [rising[p] for p in others]
        if row == top:
            gather = traffic(received=(below[p] * width * WORD for p in others))
            scatter = traffic(sent=map(notice, others))
            out += [sinking[p] for p in others]
        else:
            gather = traffic(sent=[below[row] * width * WORD])
            scatter = traffic(received=[notice(row)])
            into.append(sinking[row])

        share = WORD * width * below[row] / max(sum(below), 1)
        buffer = min(LARGEST_BUFFER, WORD * self.n * self.block / self.rows)
        messages = sum(math.ceil(share * below[p] / buffer) for p in others)
        moved = share * (sum(below) - below[row])
        left_swaps = Traffic(messages, moved, messages, moved)
        return Step(gather, scatter, left_swaps, notice(row) * (self.cols > 1), traffic(out, into))

    def busiest(self) -> Traffic:
        """The most of each count that any rank has in a whole factorization."""
        below = [self.beyond(k, self.rows) for k in self.steps()]
        right = list(zip(*(self.beyond(k, self.cols) for k in self.steps())))
        totals: list[Traffic] = []
        for row in range(self.rows):
            steps = [self.step(k, row, below[k]) for k in self.steps()]
            totals += whole_of_each_column(steps, right)
        return Traffic(*map(max, zip(*totals)))

    def memory(self) -> float:
        """A rank's share, two notices, a block of rows, and a gathered panel or two more blocks."""
        rows, cols = (deal(self.n, self.block, count)[0] for count in (self.rows, self.cols))
        panels = 2 * rows + (cols + max(self.n, 2 * cols)) * (self.rows > 1)
        return WORD * (rows * cols + self.block * panels)


# ---- How long that takes ----


def assume(value: float, meaning: str) -> Any:
    return field(default=value, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Machine:
    memory: float = assume(80, "GB that a GPU has free")
    fill: float = assume(0.7, "of them for the matrix")
    node: float = assume(8, "GPUs in a node")
    nvlink: float = assume(450, "GB/s each way for a GPU within a node")
    network: float = assume(50, "GB/s each way for a GPU between nodes")
    link_use: float = assume(0.8, "of those rates reached")
    nvlink_latency: float = assume(15, "µs for a message within a node")
    network_latency: float = assume(30, "µs for one between nodes")
    sustained: float = assume(50, "TFLOP/s at most for long products")
    solve_share: float = assume(0.5, "of the product's rate for the solve for U")
    row_copies: float = assume(300, "GB/s for packing and unpacking rows")
    crowding: float = assume(1.7, "times as long for a panel beside the update")

    def seconds(self, t: Traffic, span: int) -> float:
        """`span` is the number of consecutive ranks among which the messages travel."""
        near = span <= self.node
        latency = (self.nvlink_latency if near else self.network_latency) * 1e-6
        rate = (self.nvlink if near else self.network) * self.link_use * 1e9
        messages = max(t.messages_sent, t.messages_received)
        return messages * latency + max(t.bytes_sent, t.bytes_received) / rate


class Kernels:
    """The rates that `axeb-bench panel --json` printed."""

    def __init__(self, path: Path) -> None:
        self.panels: dict[int, list[tuple[int, float]]] = {}
        self.product: dict[int, float] = {}
        lines = [line for line in map(json.loads, path.read_text().splitlines()) if line["ok"]]
        self.model = lines[0]["model"]
        by_shape = {tuple(map(int, line["case"][2:].split("x"))): line for line in lines}
        for (height, width), line in sorted(by_shape.items()):
            self.panels.setdefault(width, [(0, 0.0)]).append((height, line["ms"] / 1e3))
            self.product[width] = line["product_tflops"]

    def panel_seconds(self, height: int, width: int) -> float:
        """Linear between the measured heights, and beyond the last two."""
        points = self.panels[width]
        k = min(bisect(points, (height, math.inf)), len(points) - 1)
        (h0, t0), (h1, t1) = points[k - 1 : k + 1]
        return t0 + (t1 - t0) * (height - h0) / (h1 - h0)


class Times(NamedTuple):
    update: float
    panels: float  # what the update does not hide of them
    swaps: float  # with the solves for U


def step_times(g: Layout, k: int, by_rows: bool, m: Machine, kernels: Kernels) -> Times:
    row_span, column_span = (g.cols, g.rows * g.cols) if by_rows else (g.rows * g.cols, g.rows)
    below, width = g.beyond(k, g.rows), g.block
    rows, cols = max(below), max(g.beyond(k, g.cols))
    top = g.step(k, k % g.rows, below)
    rate = min(kernels.product[width], m.sustained) * 1e12
    update = 2 * rows * cols * width / rate

    def copying(entries: float) -> float:
        return WORD * entries / (m.row_copies * 1e9)

    panel = kernels.panel_seconds(g.n - g.start(k), width)
    chain = 2 * rows * width**2 / rate + min(m.crowding * panel, panel + update)
    chain += m.seconds(top.gather, column_span) + m.seconds(top.scatter, column_span)
    chain += m.seconds(Traffic(g.cols - 1, top.notice), row_span)

    e = top.exchange
    exchange = e._replace(bytes_sent=e.bytes_sent * cols, bytes_received=e.bytes_received * cols)
    swaps = m.seconds(exchange, column_span) + copying(3 * width * cols)
    swaps += width**2 * cols / (m.solve_share * rate)
    swaps += (m.seconds(top.left_swaps, column_span) + copying(2 * rows * width)) / g.cols
    # Each grid column gives its GPUs' time to one panel in `cols`.
    return Times(update, max(panel / g.cols, chain - update), swaps)


def times(g: Layout, by_rows: bool, m: Machine, kernels: Kernels) -> Times:
    """Steps change slowly, so a hundred of them stand for all."""
    stride = len(g.steps()) // 100 + 1
    sample = [step_times(g, k, by_rows, m, kernels) for k in g.steps()[stride // 2 :: stride]]
    return Times(*(stride * sum(part) for part in zip(*sample)))


def table_row(gpus: int, m: Machine, kernels: Kernels) -> str:
    n = int(math.sqrt(gpus * m.fill * m.memory * 1e9 / WORD)) // 1000 * 1000
    shapes = [
        (rows, gpus // rows) for rows in range(1, math.isqrt(4 * gpus) + 1) if gpus % rows == 0
    ]
    layouts = [Layout(n, *shape, block) for shape in shapes for block in kernels.product]
    choices = [
        (g, order) for g in layouts if g.memory() <= m.memory * 1e9 for order in (True, False)
    ]
    if not choices:
        return f"| {gpus} | {n} | none fits |"
    g, by_rows = min(choices, key=lambda choice: sum(times(choice[0], choice[1], m, kernels)))
    t, sent = times(g, by_rows, m, kernels), g.busiest()
    tflops = 2 * n**3 / 3 / sum(t) / 1e12
    return (
        f"| {gpus} | {n} | {g.rows}x{g.cols} by {'rows' if by_rows else 'columns'} | {g.block} "
        f"| {sum(t):.0f} | {tflops:.0f} | {tflops / gpus:.1f} "
        f"| {t.panels / sum(t):.0%} | {t.swaps / sum(t):.0%} "
        f"| {sent.messages_sent:.0f} | {sent.bytes_sent / 1e9:.0f} "
        f"| {sent.bytes_received / 1e9:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpus", type=int, nargs="+", default=[8 << k for k in range(8)])
    parser.add_argument("--rates", type=Path, default=Path(__file__).parent / "kernel_rates.jsonl")
    for f in fields(Machine):
        option, meaning = "--" + f.name.replace("_", "-"), f"{f.default} {f.metadata['meaning']}"
        parser.add_argument(option, type=float, default=f.default, metavar="X", help=meaning)
    args = vars(parser.parse_args())
    counts, kernels = args.pop("gpus"), Kernels(args.pop("rates"))
    machine = Machine(**args)

    print(f"A model, not a measurement. Kernel rates: {kernels.model}. Assumed:", end=" ")
    print("; ".join(f"{args[f.name]:g} {f.metadata['meaning']}" for f in fields(Machine)) + ".\n")
    print(
        "| GPUs | n | Grid | Block | Seconds | TFLOP/s | Per GPU | Panels | Swaps and U "
        "| Messages sent | GB sent | GB received |"
    )
    print("|--:|--:|---|" + "--:|" * 9)
    for gpus in counts:
        print(table_row(gpus, machine, kernels), flush=True)


if __name__ == "__main__":
    main()
