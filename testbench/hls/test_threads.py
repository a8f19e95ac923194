"""Threads may build several designs at once, each in processes of its own."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from kemforge.errors import ToolError
from kemforge.hls import Directives, SynthesisError, synthesize, workers
from support.snippets import PRELUDE

CHAIN = """
struct Adder {
  UInt<8> total = 5;
  void step(Stream<UInt<8>>& in, Stream<UInt<8>>& out) { out.write(total += in.read() + ADDEND); }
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


@pytest.fixture
def verilog(tmp_path):
    source = tmp_path / "chain.cpp"
    source.write_text(PRELUDE + CHAIN)

    def build(addend):
        folder = tmp_path / str(addend)
        design = synthesize(source, "top", Directives(), {"ADDEND": addend}, folder)
        return [(folder / name).read_text() for name in design.files]

    return build


def use_workers(monkeypatch):
    monkeypatch.setattr(workers, "_WORKERS", 2)
    monkeypatch.setattr(workers, "_LEAST_TASKS_FOR_WORKERS", 1)
    monkeypatch.delattr(workers, "build_task")
    monkeypatch.delattr(os, "fork")  # It would copy the locks of other threads.


def test_each_thread_gets_its_own_design(verilog, monkeypatch):
    alone = [verilog(1), verilog(3)]
    assert alone[0] != alone[1]
    use_workers(monkeypatch)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(verilog, [1, 3])) == alone


def test_a_worker_s_refusal_names_the_line(verilog, monkeypatch):
    use_workers(monkeypatch)
    with pytest.raises(SynthesisError, match=r"chain\.cpp:\d+: "):
        verilog("100 % total")


def test_a_worker_that_dies_is_an_error(verilog, monkeypatch):
    use_workers(monkeypatch)
    monkeypatch.setattr(workers, "_WORKER", "raise SystemExit(3)")
    with pytest.raises(ToolError, match="ended with code 3"):
        verilog(1)
