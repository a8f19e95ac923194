"""The one-page data sheet. The figures reach Typst as JSON, so that no text becomes markup."""

import json
from dataclasses import asdict
from pathlib import Path

import typst

from kemforge.core.protocol import FIELDS, Op
from kemforge.core.sets import ML_KEM, Scheme
from kemforge.package.description import strength_of, title_of
from kemforge.package.figures import Figures
from kemforge.package.ip import Ip
from kemforge.package.registers import bit_range, register_map
from kemforge.synth.xilinx import BY_TASK, estimated_mhz, estimated_vivado_luts
from kemforge.tables import Table, brams, figure

_TEMPLATE = Path(__file__).with_name("templates") / "datasheet.typ"
_SYMBOLS = {"ciphertext": "c", "secret": "K", "message": "m"}
_ML_KEM_COINS = {"keygen_coins": "d, z", "encaps_coins": "m"}
_COINS_FOR = {
    "keygen_coins": "a key pair",
    "encaps_coins": "an encapsulation",
    "encrypt_coins": "an encryption",
}


def write_datasheet(ip: Ip, figures: Figures, file: Path) -> Path:
    tables = _operations(ip, figures), _resources(ip, figures), _ports(ip), _registers()
    mhz = 1000 / ip.period_ns
    scheme, protections = ip.core.set.schemes[0], ip.core.set.protections
    entropy_mbits = 64 * mhz / figures.entropy_cycles
    facts = {
        **{table.title: asdict(table) for table in tables},
        "name": title_of(ip.core.set),
        "strength": strength_of(ip.core.set),
        "research": ip.core.set.research_reasons,
        "protections": str(protections) if protections else None,
        "draws_masks": protections.draws_masks,
        "masked": protections.masked,
        "detects_faults": protections.detects_faults,
        "is_ml_kem": scheme.family == ML_KEM,
        "kem": scheme.kem,
        "cpa": scheme.cpa,
        "coins": _coins(scheme),
        "summary": ip.summary,
        "vlnv": ip.vlnv,
        "top": ip.wrapper.top,
        "part": ip.part_number,
        "has_registers": ip.has_registers,
        "samples": figures.samples,
        "target_mhz": figure(mhz),
        "shortage": figures.shortage(ip.part),
        "wipe_cycles": figure(figures.wipe_cycles),
        "zeroize_request_cycles": figure(figures.zeroize_request_cycles),
        "entropy_cycles": figure(figures.entropy_cycles),
        "entropy_mbits": figure(entropy_mbits, 0 if entropy_mbits >= 10 else 2),
        "synthesis": figures.area
        and figures.delay_ns
        and {
            "by_task": figures.method == BY_TASK,
            "delay_ns": figure(figures.delay_ns, 2),
            "mhz": figure(estimated_mhz(figures.delay_ns)),
            "vivado_luts": figure(estimated_vivado_luts(figures.area.luts)),
        },
    }
    inputs = {"facts": json.dumps(facts)}
    file.write_bytes(typst.compile(_TEMPLATE, sys_inputs=inputs, ignore_system_fonts=True))
    return file


def _coins(scheme: Scheme) -> str:
    return ", ".join(
        f"{8 * scheme.sizes[field]} bits for {use}"
        for field, use in _COINS_FOR.items()
        if scheme.sizes.get(field)
    )


def _operations(ip: Ip, figures: Figures) -> Table:
    """One scheme has room for its maximum and its time; three have not."""
    schemes = ip.core.set.schemes
    is_ml_kem = ip.core.set.family == ML_KEM
    symbols = _SYMBOLS | (_ML_KEM_COINS if is_ml_kem else dict.fromkeys(_COINS_FOR, "coins"))

    def timing(op: Op) -> list[str]:
        each = [figures.cycles[scheme][op] for scheme in schemes]
        if len(each) > 1:
            return [f"{figure(cycles.median)} ({figure(cycles.interval)})" for cycles in each]
        counts = each[0].median, each[0].maximum, each[0].interval
        return [*map(figure, counts), figure(each[0].median * ip.period_ns / 1000, 2)]

    def fields(names: tuple[str, ...]) -> str:
        return ", ".join(symbols.get(name, name) for name in names)

    headings = [">Median", ">Maximum", ">Back to back", f">µs at {1000 / ip.period_ns:.0f} MHz"]
    if len(schemes) > 1:
        headings = [f">{scheme.name.upper()}" for scheme in schemes]
    timed = figures.cycles[schemes[0]]
    rows = [[str(op.value), op.name, *map(fields, FIELDS[op]), *timing(op)] for op in timed]
    sizes = "; ".join(
        f"{fields((name,))} {'/'.join(dict.fromkeys(str(each.sizes[name]) for each in schemes))}"
        for name in ("ek", "dk", "ciphertext", "secret", "message")
        if schemes[0].sizes.get(name)
    )
    notes = [f"Bytes: {sizes}{'; d, z and m 32 each' if is_ml_kem else ''}."]
    if len(schemes) > 1:
        notes.append("Median, and in brackets back to back. Header byte 2 is the rank: 2, 3 or 4.")
    return Table("operations", ["Op", "Name", "Request", "Response", *headings], rows, notes)


def _resources(ip: Ip, figures: Figures) -> Table:
    rows = [
        [name, brams(need), f"{100 * need / has:.0f}%"]
        for name, (need, has) in figures.usage(ip.part).items()
    ]
    return Table("resources", ["Resource", ">Used", f">Of {ip.part.name}"], rows)


def _ports(ip: Ip) -> Table:
    rows = [["aclk, aresetn", "Clock; synchronous reset, low"]]
    if ip.has_registers:
        rows += [["s_axil_*", "AXI4-Lite, 32 bits"], ["irq", "Level, active high"]]
    else:
        rows += [
            [f"{name}_*", f"{what}: {ip.wrapper.bits} bits, tkeep, tlast"]
            for name, what in (("s_axis", "Requests"), ("m_axis", "Responses"))
        ]
    rows += [["s_rand_*", "Entropy: 64 bits"], ["zeroize", "Active high, for a cycle or more"]]
    return Table("ports", ["Port", "Meaning"], rows)


def _registers() -> Table:
    rows = [
        [
            f"0x{register.address_offset:02X}",
            register.inst_name,
            ", ".join(bit_range(field) for field in register.fields() if field.width < 32)
            or str(register.get_property("desc")),
        ]
        for register in register_map().registers()
    ]
    return Table("registers", ["Offset", "Register", "Holds"], rows)
