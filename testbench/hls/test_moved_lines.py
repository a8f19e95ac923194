"""Verilog keeps its key in the cache when lines of its C++ move, and only then."""

import pytest

from kemforge.cache import digest
from support.kernel import Kernel
from support.snippets import PRELUDE

TASK = """
#include "base/barrier.hpp"
struct Task {{
  void step(Stream<UInt<8>>& in, Stream<UInt<8>>& out) {{
    const UInt<8> x = in.read();
#line {first}
    const UInt<8> a = registered(UInt<8>(x + 1));
#line {second}
    const UInt<8> b = barrier(UInt<8>(x ^ 5));
#line {third}
    const UInt<8> c = registered(UInt<8>(x + 7));
    out.write({result});
  }}
}};
void top(Stream<UInt<8>>& in, Stream<UInt<8>>& out) {{ static Task task; run(task, in, out); }}
"""


def verilog(first=10, second=20, third=30, result="a - c + b"):
    return Kernel(PRELUDE + TASK.format(**locals())).verilog


@pytest.mark.parametrize("lines", [(99, 100, 101), (7, 7, 7)])
def test_moving_lines_keeps_the_key(lines):
    before, after = verilog(), verilog(*lines)
    assert [file.read_text() for file in before] != [file.read_text() for file in after]
    assert digest(files=before) == digest(files=after)


def test_other_hardware_has_another_key():
    assert digest(files=verilog()) != digest(files=verilog(result="c - a + b"))


def test_so_have_the_same_modules_if_they_are_joined_otherwise(tmp_path):
    def key(swap):
        for file in verilog():
            text = file.read_text()
            if swap and file.stem.endswith("_logic"):
                text = (
                    text.replace("line10", "@").replace("line30", "line10").replace("@", "line30")
                )
            (tmp_path / file.name).write_text(text)
        return digest(files=sorted(tmp_path.iterdir()))

    assert key(swap=False) != key(swap=True)
