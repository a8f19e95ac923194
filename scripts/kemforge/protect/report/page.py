"""The text of reports/protections.md, from the measurements so far."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kemforge.bench.survey import Survey
from kemforge.faults.claims import CLAIMS, LEAST_COVERAGE
from kemforge.faults.outcomes import Outcome, Tally, bounds
from kemforge.faults.tables import COVERAGE_NOTE, share, tally_table
from kemforge.leakage.rows import METHOD, Assessment
from kemforge.leakage.ttest import THRESHOLD, t_figure
from kemforge.protect.kernel import MASK_GENERATORS, table_rows
from kemforge.protect.protections import Protections
from kemforge.protect.report.captions import CAPTIONS, codes_table
from kemforge.protect.report.measurements import CODES, CONTROLLED, ROWS, Part
from kemforge.tables import Table, brams, figure

_MOST_CRT_CYCLES = 1.2  # Times the unprotected kernel's.
_HEAD = """\
# What the protections cost and buy

`make protections` writes this page. Every figure comes from a simulation of the RTL or from Yosys
for 7-series; nothing has run on a board. Read the [threat model](../docs/threat-model.md) with
it."""


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def _beside(ours: int | None, most: float) -> str:
    return "?" if ours is None else f"{ours / most:.2f} {_verdict(ours <= most)}"


@dataclass(frozen=True)
class Page:
    survey: Survey

    def write(self, folder: Path) -> None:
        (folder / "protections").mkdir(parents=True, exist_ok=True)
        for name in CAPTIONS:
            if drawn := self._result(Part.FIGURES, name):
                drawn.picture.copy(folder / "protections" / f"{name}.png")
        parts = [_HEAD, *self._costs(), *self._faults(), *self._figures(), *self._missing()]
        texts = (x if isinstance(x, str) else f"## {x.title}\n\n{x.markdown()}" for x in parts)
        (folder / "protections.md").write_text("\n\n".join(texts) + "\n", encoding="utf-8")

    def _result(self, part: Part, name: object) -> Any:
        return self.survey.of_kind(part).get(str(name))

    def _luts(self, protections: Protections) -> tuple[int, int] | tuple[None, None]:
        """Those of the decryption, and those of the mask generator."""
        if not (synthesis := self._result(Part.AREA, protections)):
            return None, None
        blocks = synthesis.blocks.items()
        masks = sum(block.area.luts for name, block in blocks if name.startswith(MASK_GENERATORS))
        return synthesis.area.luts - masks, masks

    def _costs(self) -> Iterator[Table]:
        rows = []
        for row in table_rows:
            cycles = self._result(Part.CYCLES, row.protections)
            luts, masks = self._luts(row.protections)
            theirs = row.luts * row.cycles
            ours = [
                figure(cycles),
                _beside(cycles, row.cycles / 2),
                figure(luts),
                _beside(cycles and luts and luts * cycles, theirs),
                _beside(cycles and luts and (luts + (masks or 0)) * cycles, theirs),
            ]
            rows.append(
                [row.name, f"`{row.protections}`", figure(row.cycles), figure(row.luts), *ours]
            )
        yield Table(
            "Beside the thesis's Table 6.1",
            [
                *("Its row", "`--protect`", ">Its cycles", ">Its LUTs", ">Cycles"),
                *(">Of half of its", ">LUTs", ">LUTs × cycles, of its", ">With the mask generator"),
            ],
            rows,
            [
                "The decrypt-only kernel for n = 256 and q = 7681, from its first operand to its "
                "last symbol. The targets: half the thesis's cycles, and no more LUTs × cycles.",
                "Our LUTs are Yosys's, without the mask generator but in the last column. The "
                "thesis's are Vivado's, which tends to need fewer for the same design.",
                "Our kernel also transforms u, which the thesis receives transformed.",
            ],
        )
        yield self._every_row()
        yield self._leakage()

    def _leakage(self) -> Table:
        rows = []
        for row in ROWS:
            found, control = (self._result(x, row) for x in (Part.LEAKAGE, Part.CONTROLS))
            rows.append(
                [
                    *(f"`{row}`", _t_value(found.t_whole) if found else "?", *_attacked(found)),
                    *(_attacked(control) if row in CONTROLLED else ["", ""]),
                ]
            )
        return Table(
            "Leakage",
            [
                *("`--protect`", ">t, whole kernel", ">t, multiplier", ">Traces to the key"),
                *(">Masks off: t, multiplier", ">Masks off: traces"),
            ],
            rows,
            [
                METHOD,
                "Counts grow by √2, and another seed may move one by a step.",
                "Every kernel takes its key and gives its message unmasked, so a whole one that "
                "passes here is expected to fail with more traces.",
                "All rows have one seed, so they share a t if they treat the register that leaks "
                "most alike. The three `shuffle` rows do: no order touches the message as it "
                "leaves, or the idle multiplier's copy of the key's first beat.",
                "With `split`, the multiplier is that of the first share.",
                "`crt` alone draws no masks and hides nothing.",
            ],
        )

    def _every_row(self) -> Table:
        rows, plain = [], self._result(Part.CYCLES, Protections())
        for protections in ROWS:
            cycles, synthesis = (self._result(x, protections) for x in (Part.CYCLES, Part.AREA))
            slowdown = figure(cycles and plain and cycles / plain, 2)
            if protections.crt and cycles and plain:
                slowdown += f" {_verdict(cycles <= _MOST_CRT_CYCLES * plain)}"
            area = synthesis and synthesis.area
            rows.append(
                [
                    *(f"`{protections}`", figure(cycles), slowdown),
                    *map(figure, self._luts(protections)),
                    *(figure(area and area.dsps), brams(area and area.brams)),
                    figure(synthesis and synthesis.delay_ns, 2),
                ]
            )
        return Table(
            "Cost",
            [
                *("`--protect`", ">Cycles", ">Of `none`", ">LUTs", ">Mask generator's"),
                *(">DSPs", ">BRAMs", ">Delay, ns"),
            ],
            rows,
            [f"The target for `crt` is {_MOST_CRT_CYCLES} times the cycles of `none`."],
        )

    def _faults(self) -> Iterator[Table | str]:
        done = self.survey.of_kind(Part.FAULTS)
        tallies = {name: results.total for name, results in done.items()}
        notes = [COVERAGE_NOTE, *(text for each in tallies.items() for text in _judged(*each))]
        yield tally_table("Faults", "Campaign", tallies, *notes)
        commands = (f"# {claim.name}\n{claim.command}" for claim in CLAIMS if claim.name in done)
        yield "\n".join(["```", *commands, "```"])

    def _figures(self) -> Iterator[Table | str]:
        for name, (title, caption) in CAPTIONS.items():
            if drawn := self._result(Part.FIGURES, name):
                yield f"## {title}\n\n![{title}](protections/{name}.png)"
                yield caption(drawn.numbers)
        if codes := self._result(Part.FIGURES, CODES):
            yield codes_table(codes)

    def _missing(self) -> Iterator[Table]:
        names = defaultdict(list)
        for job in self.survey.missing:
            names[job.kind].append(f"`{job.title}`")
        if names:
            rows = [[part, "; ".join(titles)] for part, titles in names.items()]
            yield Table("Not measured yet", ["Part", "Of"], rows, ["Above, each shows as `?`."])


def _judged(name: str, tally: Tally) -> Iterator[str]:
    detected, hung, wrong = map(tally.of_class, ("detected", "hung", "wrong"))
    if name.startswith("arithmetic"):
        effective = detected + hung + wrong
        is_sure = bounds(detected, effective)[0] >= LEAST_COVERAGE
        yield (
            f"*{name}*: with hangs counted as undetected, the target of {LEAST_COVERAGE:.1%} is "
            f"{_verdict(detected >= LEAST_COVERAGE * effective)} at {detected / effective:.3%}"
            f"{'' if is_sure else ', and its interval reaches below the target'}. The watchdog "
            f"found {tally[Outcome.TIMED_OUT]:,} of the detected."
        )
    elif caught := tally[Outcome.CAUGHT]:
        yield (
            f"*{name}*: a kernel has no watchdog, and its uniform operands hide no small error. Of "
            f"the faults that changed the message, it detected {share(caught, caught + wrong)}."
        )
    elif name.startswith(("comparison", "whole core in reject")):
        yield f"*{name}*: {tally[Outcome.ACCEPTED]:,} turned a rejection into an acceptance."


def _t_value(values: Sequence[float]) -> str:
    verdict = "**fails**" if values[-1] > THRESHOLD else "passes"
    return f"{', then '.join(map(t_figure, values))} {verdict}"


def _attacked(found: Assessment | None) -> list[str]:
    """The multiplier's t, and the traces to the key."""
    if not found:
        return ["?"] * 2
    unbroken = f"over {found.traces_tried:,} (rank 2^{found.key_rank_bits:.0f})"
    traces = figure(found.traces_to_key) if found.traces_to_key else unbroken
    return [_t_value(found.t_multiplier), traces]
