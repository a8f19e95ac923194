"""Threads may build several designs at once."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from threading import Barrier

from kemforge.hls import Directives, synthesis, synthesize
from support.snippets import PRELUDE

CHAIN = """
struct Adder {
  void step(Stream<UInt<8>>& in, Stream<UInt<8>>& out) { out.write(in.read() + ADDEND); }
};
struct Chain { Adder adders[4]; Fifo<UInt<8>> links[3]; };
void top(Stream<UInt<8>>& in, Stream<UInt<8>>& out) {
  static Chain chain;
  run(chain.adders[0], in, chain.links[0]);
  run(chain.adders[1], chain.links[0], chain.links[1]);
  run(chain.adders[2], chain.links[1], chain.links[2]);
  run(chain.adders[3], chain.links[2], out);
}
"""


def test_each_thread_gets_its_own_design(tmp_path, monkeypatch):
    source = tmp_path / "chain.cpp"
    source.write_text(PRELUDE + CHAIN)

    def verilog(addend):
        folder = tmp_path / str(addend)
        design = synthesize(source, "top", Directives(), {"ADDEND": addend}, folder)
        return [(folder / name).read_text() for name in design.files]

    alone = [verilog(1), verilog(3)]
    assert alone[0] != alone[1]
    both_ready, pools = Barrier(2, timeout=60), []

    def pool_once_both_are_ready(*arguments):
        pool = ProcessPoolExecutor(*arguments)
        pools.append(pool)
        both_ready.wait()  # Workers are forked at the first job, and so after this.
        return pool

    monkeypatch.setattr(synthesis, "ProcessPoolExecutor", pool_once_both_are_ready)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(verilog, [1, 3])) == alone
    assert len(pools) == 2
