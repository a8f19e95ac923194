"""The C driver on Linux, and what it needs from any other platform."""

import errno
import fcntl
import shutil
import subprocess

import pytest

from drivers.system import (
    DRIVERS,
    INCLUDES,
    NO_CORE,
    OK,
    PORTABLE,
    STRICT,
    TIMEOUT,
    UIO,
    Entropy,
    firmware,
    soc_program,
)
from kemforge.tools import run_tool

pytestmark = pytest.mark.xdist_group("c-driver")
EXAMPLE = DRIVERS / "linux" / "example.c"


@pytest.fixture
def device(tmp_path):
    path = tmp_path / "uio 0"
    path.write_bytes(bytes(4096))
    return path


def test_the_example_exchanges_a_key(device):
    command = [soc_program("ml-kem-768", "compact"), firmware(EXAMPLE), device]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "both sides have the same secret\n")


def test_the_example_as_users_build_it_writes_nothing_to_another_device(device, tmp_path):
    program = tmp_path / "example"
    run_tool("clang", *STRICT, "-O2", *INCLUDES, *PORTABLE, UIO, EXAMPLE, "-o", program)
    result = subprocess.run([program, device], capture_output=True, text=True)
    assert (result.returncode, result.stdout[:25]) == (1, "no kemforge core is there")
    assert device.read_bytes() == bytes(4096)


@pytest.mark.skipif(not shutil.which("gcc"), reason="the system has no GCC")
def test_the_system_s_gcc_takes_the_driver_as_c23(tmp_path):
    command = ["gcc", *STRICT, "-std=c23", "-O2", *INCLUDES, *PORTABLE, UIO, EXAMPLE]
    result = subprocess.run([*command, "-o", tmp_path / "example"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("has_interrupt", [1, 0])
def test_a_long_wait_sleeps_if_it_can_and_still_times_out(boot, device, has_interrupt):
    c = boot()
    c.has_interrupt(has_interrupt)
    assert c.uio(device) == OK
    assert c.start(4, timeout=300) == OK
    c.entropy(Entropy.ABSENT)
    start = c.accesses()
    assert c.keypair_keep(c.EK)[0] == TIMEOUT
    assert (c.accesses() - start < 10_000) == has_interrupt

    c.entropy(Entropy.LATE)
    assert c.keypair_keep(c.EK)[0] == OK
    assert (c.interrupts() > 0) == has_interrupt


def test_the_device_has_one_user_at_a_time(boot, device):
    c = boot()
    assert c.uio(device.with_name("missing")) == -errno.ENOENT
    assert c.start() == NO_CORE
    with device.open() as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        assert c.uio(device) == -errno.EWOULDBLOCK
    assert c.uio(device) == OK
    c.uio_close()
    assert c.register(0x10) == 0  # IRQ_ENABLE
    assert c.uio(device) == OK


@pytest.mark.parametrize("target", ["riscv32-none-elf", "thumbv7m-none-eabi", "powerpc-none-eabi"])
def test_bare_metal_needs_three_library_functions_and_little_stack(target, tmp_path):
    declarations = "void* memcpy(void*, const void*, size_t); void* memset(void*, int, size_t);"
    declarations += "int memcmp(const void*, const void*, size_t);"
    (tmp_path / "string.h").write_text(f"#include <stddef.h>\n{declarations}\n")
    flags = [*STRICT, "-Os", "-ffreestanding", "-nostdlibinc", "-Wframe-larger-than=256", "-I."]
    run_tool("clang", f"--target={target}", *flags, *INCLUDES, "-c", *PORTABLE, cwd=tmp_path)
    assert len(list(tmp_path.glob("*.o"))) == len(PORTABLE)


def test_the_headers_serve_cpp(tmp_path):
    source = tmp_path / "user.cpp"
    source.write_text('#include "kemforge_uio.h"\nchar ek[KEMFORGE_EK_BYTES(KEMFORGE_ML_KEM_512)];')
    run_tool("clang++", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *INCLUDES, source)
