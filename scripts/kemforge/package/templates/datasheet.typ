#let facts = json(bytes(sys.inputs.facts))
#let accent = rgb("#1d4e79")
#let warning = rgb("#b3261e")
#let faint = luma(90)

#set document(title: facts.summary, date: none)
#set page(paper: "a4", margin: (x: 17mm, y: 14mm))
// It stays one page.
#let extra_lines = facts.research.len() + if facts.research != () { 2 } + if facts.kem and facts.cpa { 4 }
#let extra_lines = extra_lines + if facts.protections != none { 3 } + if facts.masked { 3 }
#let size = if facts.has_registers { 9pt } else { 10.3pt } - 0.12pt * extra_lines
#set text(size: size, number-type: "lining")
#set par(spacing: 0.85em, leading: 0.55em)
#show raw: set text(size: 1.02em)
#show heading: it => block(above: 1.15em, below: 0.6em, text(11pt, accent, it.body))
#let note(body) = text(0.9em, faint, body)

// `code` lists the columns that hold names.
#let listing(source, widths, code: ()) = table(
  columns: widths,
  align: source.columns.map(name => if name.starts-with(">") { right } else { left }),
  inset: (x: 4pt, y: 2.7pt),
  stroke: (_, row) => if row == 0 { (bottom: 0.6pt + accent) },
  fill: (_, row) => if row > 0 and calc.even(row) { luma(244) },
  ..source.columns.map(name => strong(name.trim(">"))),
  ..source.rows.map(row => row.enumerate().map(((i, cell)) => if i in code { raw(cell) } else { cell })).flatten(),
)

#block(width: 100%, fill: accent, inset: 10pt, text(white)[
  #text(20pt, weight: "bold")[#facts.name core] #h(1fr) #text(12pt)[kemforge]
  #v(0.7em, weak: true)
  #facts.summary \
  #raw(facts.vlnv) #h(1em) top module #raw(facts.top)
])

#if facts.research != () {
  block(width: 100%, fill: rgb("#fdecea"), stroke: 1.2pt + warning, inset: 7pt)[
    #text(1.25em, warning, weight: "bold")[Research set: do not protect data with this core.]
    #list(..facts.research)
  ]
}

#facts.strength

A request is an 8-byte header and #if facts.is_ml_kem [the byte strings of FIPS 203] else [the
fields below]. Each gets one response, in order.
#if facts.kem [
  Keys are checked in hardware, and a wrong ciphertext gets the rejection key in the same cycles as
  a right one.
]
#if facts.cpa [`DECRYPT` checks nothing, and gives the key away to chosen ciphertexts.]
#if facts.protections == none [
  The core has no protection against power analysis or fault injection, and no FIPS 140 validation.
] else if facts.masked [
  It has the countermeasures #raw(facts.protections): inside, each secret is two shares. That was
  tested in simulation only, and stops attacks of first order alone. It has no FIPS 140 validation.
] else [
  It has the countermeasures #raw(facts.protections), which were tested in simulation only. Hashing
  and encryption have none against power analysis. It has no FIPS 140 validation.
]

= Cycles
#listing(
  facts.operations,
  (auto, auto, auto, auto) + (1fr,) * (facts.operations.columns.len() - 4),
  code: (1,),
)
#note[
  #facts.operations.notes.join(" ")
  Measured in Verilator on this RTL, over #facts.samples random inputs, from the first request word
  to the last response word. Back to back is the mean time between responses.
  #if facts.has_registers [The processor makes an access every three cycles; a real one is slower.]
]

#v(0.5em)
#grid(columns: (1fr, 1.15fr), gutter: 16pt)[
  = Area and timing
  #if facts.synthesis == none [
    Not measured. `kemforge package` adds it last, unless given #box[`--no-synth`].
    The constraints ask for #facts.target_mhz MHz on #raw(facts.part).
  ] else [
    #listing(facts.resources, (1fr, auto, auto))
    #if facts.shortage != "" { strong[It does not fit this part. ] }
    Logic delay: *#facts.synthesis.delay_ns ns*, without routing.
    The constraints ask for #facts.target_mhz MHz on #raw(facts.part).
  ]
][
  = Ports
  #listing(facts.ports, (auto, 1fr), code: (0,))
  Statuses: 0~done, 1~unknown operation, 2~wrong length, 3~bad key, 4~no key,
  #if facts.detects_faults [5~fault (a wipe follows),] 6~aborted,
  7~entropy failure.
]
#note[
  #if facts.synthesis != none [
    Measured with Yosys#if facts.synthesis.by_task [, task by task]\; the delay is that of 7-series cells. Estimates for Vivado, from one other
    design's ratios: #facts.synthesis.vivado_luts LUTs, and #facts.synthesis.mhz MHz on Artix-7, speed grade~1.
  ]
  This RTL has not been through Vivado or run on a board.
]

#if facts.has_registers [
  = Registers
  #listing(facts.registers, (auto, auto, 1fr), code: (0, 1))
]

= Zeroization
The `zeroize` pin and reset erase every secret within *#facts.wipe_cycles cycles* of the running
clock, whatever the bus does. Only a word already on offer stays, until it is taken. Operation 9
does the same, and is answered in #facts.zeroize_request_cycles cycles.

= Entropy
With flag bit 0, coins come from `s_rand`: #facts.coins. The
busiest sequence of requests takes *one 64-bit word every #facts.entropy_cycles cycles* on average,
or #facts.entropy_mbits Mbit/s at #facts.target_mhz MHz. With a slower source the core waits.
#if facts.draws_masks [
  *Every #if facts.masked [request but `INFO` and `ZEROIZE`] else [decryption] also takes two words*,
  to seed its masks, and waits for them.
]
Repeating words give status 7, but that test cannot tell whether the bits are unpredictable.

= Duties of the integrator
- #if facts.is_ml_kem [
    *FIPS 203 requires an approved random bit generator* (SP 800-90A, B and C) for all coins, at a
    strength of at least 128, 192 or 256 bits for ML-KEM-512, 768 or 1024.
  ] else [
    *All coins must come from a cryptographic random bit generator* that is as strong as the set.
  ]
  The core contains none.
- Bring every input, `zeroize` and `aresetn` too, into the domain of `aclk`.
- Run the driver's self-test at power-on, and its pairwise check on each new key.
#if facts.masked [
  - Send dk as fresh shares (flag bit 1: _a_, then _b_ = _a_ XOR dk), or make it in the core. Keep
    the Verilog's attributes, and let synthesis neither retime nor flatten.
]
- Keys and shared secrets cross the bus in the clear: restrict who can reach it.
