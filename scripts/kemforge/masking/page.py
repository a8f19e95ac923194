"""The text of reports/masking.md, from the measurements so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kemforge.bench.survey import Survey
from kemforge.core.protocol import Op
from kemforge.leakage.ttest import THRESHOLD, Finding, t_figure
from kemforge.masking.measurements import (
    CONTROLS,
    HEADLINES,
    LONG_TRIALS,
    ROWS,
    TRIALS,
    Part,
    Row,
)
from kemforge.masking.targets import MOST_CYCLES, MOST_DELAY_NS, MOST_LUTS, PEERS
from kemforge.masking.trials import Result, Trial
from kemforge.probing.catalogue import probed_gadgets, tested_gadgets
from kemforge.probing.report import probing_table, t_test_table
from kemforge.tables import Table, brams, figure

_OPS = [op for op in Op if Op.KEYGEN <= op <= Op.DECAPS_KEPT]
_HEAD = """\
# What masking costs and buys

`make masking` writes this page. Every figure comes from a simulation of the RTL or from Yosys for
7-series, by the [usual method](../docs/measurement.md); nothing has run on a board. A `?` has not
been measured for today's sources. [docs/masking.md](../docs/masking.md) has the design."""
_TRIAL_COLUMNS = ["Core", "Operation", "Varied", "Power", ">Traces"]


def _ratio(ours: float | None, plain: float | None) -> str:
    return f"{ours / plain:.1f}×" if ours and plain else "?"


def _against(ours: float | None, most: float, decimals: int = 0) -> str:
    verdict = "" if ours is None else ": met" if ours <= most else ": **missed**"
    return f"{figure(ours, decimals)} of {figure(most, decimals)}{verdict}"


def _name(row: Row | Trial) -> str:
    others = row.protect.removesuffix("masked").rstrip(",")
    return f"`{row.set}` {row.profile}" + (f" with `{others}`" if others else "")


def _place(finding: Finding) -> str:
    return f"`{finding.register or finding.channel}`"


@dataclass(frozen=True)
class Page:
    survey: Survey

    def write(self, folder: Path) -> None:
        tables = [self._targets(), self._peers(), self._cycles(), self._areas(), self._randomness()]
        tables += [self._t_tests(), self._controls(), self._structures()]
        tables += [
            probing_table([(x, self._result(Part.GADGETS, x.title)) for x in probed_gadgets()]),
            t_test_table(
                [(x, self._result(Part.GADGET_T_TESTS, x.title)) for x in tested_gadgets()]
            ),
        ]
        texts = [_HEAD, *(f"## {table.title}\n\n{table.markdown()}" for table in tables)]
        (folder / "masking.md").write_text("\n\n".join(texts) + "\n", encoding="utf-8")

    def _result(self, part: Part, name: object) -> Any:
        return self.survey.of_kind(part).get(str(name))

    def _median(self, row: Row, op: Op = Op.DECAPS_KEPT, part: Part = Part.CYCLES) -> int | None:
        return int(cycles[op].median) if (cycles := self._result(part, row)) else None

    def _luts(self, row: Row, part: Part = Part.AREA) -> int | None:
        return int(size.area.luts) if (size := self._result(part, row)) else None

    def _overheads(self, row: Row) -> list[str]:
        return [
            _ratio(self._median(row), self._median(row, part=Part.PLAIN_CYCLES)),
            _ratio(self._luts(row), self._luts(row, Part.PLAIN_AREA)),
        ]

    def _targets(self) -> Table:
        rows = []
        for row in HEADLINES:
            cycles, size = (self._result(part, row) for part in (Part.CYCLES, Part.AREA))
            most = _against(cycles and cycles[Op.DECAPS_KEPT].maximum, MOST_CYCLES[row.set])
            delay = _against(size and size.delay_ns, MOST_DELAY_NS, 2)
            rows.append([_name(row), most, _against(self._luts(row), MOST_LUTS), delay])
        columns = ["Core", ">Most cycles of `DECAPS_KEPT`", ">LUTs", ">Logic delay, ns"]
        return Table("Targets", columns, rows, ["The LUTs include the mask generators."])

    def _peers(self) -> Table:
        def known(value: float | None, text: Callable[[Any], str]) -> str:
            return "" if value is None else text(value)

        rows = [
            [_name(row), figure(self._median(row)), figure(self._luts(row)), *self._overheads(row)]
            for row in HEADLINES
        ]
        rows += [
            [
                peer.name,
                *(known(x, figure) for x in (peer.cycles, peer.luts)),
                *(known(x, "{}×".format) for x in (peer.cycles_ratio, peer.luts_ratio)),
            ]
            for peer in PEERS
        ]
        columns = [
            "Design",
            ">Cycles",
            ">LUTs",
            ">Cycles against unmasked",
            ">LUTs against unmasked",
        ]
        notes = [
            "The others' figures are published ones. Vivado counts fewer LUTs than Yosys does. "
            "HOPE-MLKEM's come from other people's notes on the paper.",
            "Our unmasked core has the profile of the same name, which may have more lanes.",
        ]
        return Table("Masked decapsulation, beside other designs", columns, rows, notes)

    def _cycles(self) -> Table:
        def cell(row: Row, op: Op) -> str:
            ours, plain = (self._median(row, op, part) for part in (Part.CYCLES, Part.PLAIN_CYCLES))
            return f"{figure(ours)} ({_ratio(ours, plain)})" if ours else "?"

        notes = [
            "Medians, from the first request beat to the last response beat, with the seeding of "
            "the masks. In brackets, against the unprotected core.",
            "dk is sent whole. As shares, it takes about a cycle more for every 8 of its bytes.",
        ]
        return self._by_operation("Cycles", cell, notes)

    def _randomness(self) -> Table:
        def cell(row: Row, op: Op) -> str:
            bits = self._result(Part.RANDOMNESS, row)
            return figure(bits and bits[op] / 1000)

        notes = [
            "Every bit that leaves a gadget's generator in the RTL. `blind` and `shuffle` draw "
            "some more. Each operation takes 128 bits from the entropy port, as the seed.",
        ]
        return self._by_operation("Random bits, in thousands", cell, notes)

    @staticmethod
    def _by_operation(title: str, cell: Callable[[Row, Op], str], notes: Sequence[str]) -> Table:
        rows = [[_name(row), *(cell(row, op) for op in _OPS)] for row in ROWS]
        return Table(title, ["Core", *(f">`{op.name}`" for op in _OPS)], rows, notes)

    def _areas(self) -> Table:
        columns = ["Core", ">LUTs", ">Against unmasked", ">Of them, generators", ">Flip-flops"]
        columns += [">DSPs", ">BRAMs", ">Logic delay, ns"]
        rows = []
        for row in ROWS:
            cells = ["?"] * (len(columns) - 1)
            if size := self._result(Part.AREA, row):
                counts = size.generator_luts, size.area.flip_flops, size.area.dsps
                cells = [figure(size.area.luts), self._overheads(row)[1], *map(figure, counts)]
                cells += [brams(size.area.brams), figure(size.delay_ns, 2)]
            rows.append([_name(row), *cells])
        return Table("Area and delay", columns, rows)

    def _structures(self) -> Table:
        rows = []
        for row in ROWS:
            cells = ["?"] * 3
            if found := self._result(Part.STRUCTURE, row):
                verdict = f"**{found.faults[0]}**" if found.faults else "nowhere"
                cells = [figure(found.gadgets), figure(found.declassifying_flip_flops), verdict]
            rows.append([_name(row), *cells])
        columns = ["Core", ">Gadget tasks", ">Flip-flops that declassify", "Shares meet elsewhere"]
        notes = ["On the netlist whose area is given above: see [the check](../docs/probing.md)."]
        return Table("Structure", columns, rows, notes)

    def _trials(
        self,
        columns: Sequence[str],
        trials: Sequence[tuple[Part, Trial]],
        cells: Callable[[Trial, Result], list[str]],
    ) -> list[list[str]]:
        rows = []
        for part, trial in trials:
            result = self._result(part, trial)
            found = [figure(result.traces), *cells(trial, result)] if result else []
            row = [_name(trial), f"`{trial.op.name}`", trial.varied, trial.power]
            row += found or [f"{trial.traces:,} not run"]
            rows.append(row + ["?"] * (len(columns) - len(row)))
        return rows

    def _t_tests(self) -> Table:
        def cells(_: Trial, x: Result) -> list[str]:
            passed = "no leak" if x.second.leaks else "**its control shows no leak**"
            verdict = f"**leaks** in {_place(x.first)}" if x.first.leaks else passed
            sizes = map(figure, (x.cycles, x.tasks, x.left_out_bits))
            return [*sizes, t_figure(x.first.t), verdict, t_figure(x.second.t)]

        columns = [*_TRIAL_COLUMNS, ">Cycles", ">Tasks", ">Bits left out", ">t, order 1", "Verdict"]
        columns += [">t, order 2"]
        trials = [(Part.T_TESTS, x) for x in TRIALS] + [(Part.LONG_T_TESTS, x) for x in LONG_TRIALS]
        notes = [
            "t is the greatest |t| that two independent halves of the traces agree on, over every "
            f"cycle of every task's trace and of their sum. Above {THRESHOLD} it shows a leak. Two "
            "shares must leak at order 2, so that column is a control.",
            "The traces are simulated without noise, and are no lab measurement: see "
            "[the method](../docs/leakage.md#masked-cores). Only the bits that hold the unmasked "
            "response are left out.",
            "`make masking-campaign` runs the long tests.",
        ]
        return Table("t-tests of whole cores", columns, self._trials(columns, trials, cells), notes)

    def _controls(self) -> Table:
        def cells(trial: Trial, x: Result) -> list[str]:
            control = "masks off" if trial.masks_off else "one planted bit"
            verdict = "found" if x.first.leaks else "**missed**"
            return [control, verdict, t_figure(x.first.t), _place(x.first), figure(x.leaking_tasks)]

        columns = [
            *_TRIAL_COLUMNS,
            "Control",
            "Leak",
            ">t, order 1",
            "Greatest in",
            ">Tasks that leak",
        ]
        trials = [(Part.CONTROLS, trial) for trial in CONTROLS]
        return Table("Controls, which must leak", columns, self._trials(columns, trials, cells))
