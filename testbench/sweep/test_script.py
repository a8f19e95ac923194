"""The sweep language. Nothing here builds a point."""

from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kemforge.core.profiles import directives_for, shipped_profiles
from kemforge.core.sets import find_set
from kemforge.errors import InputError
from kemforge.hls import read_directives
from kemforge.paths import ROOT
from kemforge.sweep.script import read_sweep, select
from kemforge.vendor.job import tcl_word

HEAD = "describe_sweep -format 1\nset_core ml-kem-768\n"
EXAMPLE = tcl_word(str(ROOT / "examples" / "kernel"))


@pytest.fixture
def read(tmp_path):
    def read(text, head=HEAD, **options):
        (tmp_path / "study.tcl").write_text(head + text)
        return read_sweep(str(tmp_path / "study.tcl"), **options)

    return read


@pytest.fixture
def directives(tmp_path):
    def directives(point):
        (tmp_path / "point.tcl").write_text(point.directives)
        return read_directives(tmp_path / "point.tcl")

    return directives


def names(sweep):
    return [point.name for point in sweep.points]


TEXT = st.text(st.characters(max_codepoint=0x2FFF, exclude_characters="\0"), max_size=5)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(TEXT, min_size=1, max_size=3, unique=True), min_size=1, max_size=3))
def test_every_combination_is_a_point_and_labels_stay_text(read, axes):
    words = " ".join(f"x{number} {tcl_word(values)}" for number, values in enumerate(axes))
    found = [tuple(point.labels.values()) for point in read(f"sweep {words} {{}}").points]
    assert found == list(product(*axes))


def test_pairs_nesting_and_leaving_out(read):
    sweep = read("""
        sweep {n m} {1 2  3 4} {
            set_group g$n
            sweep k {1 2 3 4} {
                if {$k == $n} continue
                if {$k > $m} break
                set_label sum [expr {$k + $m}]
            }
        }
        sweep a {1} { sweep b {1} continue }
        point last yes {}
    """)
    assert names(sweep) == [
        "g1 n=1 m=2 k=2 sum=4",
        *("g3 n=3 m=4 k=1 sum=5", "g3 n=3 m=4 k=2 sum=6", "g3 n=3 m=4 k=4 sum=8"),
        "last=yes",
    ]


def test_a_setting_ends_with_its_body(read, directives):
    first, second, third = read("""
        point n 1 { set_parameter LANES 4; set_part xcup; set_protect blind; set_samples 2 }
        point n 2 {}
        create_clock -period 7
        point n 3 { set_directive_pipeline -II 2 Adder; set_synthesis flat }
    """).points
    assert [directives(x).parameters["LANES"] for x in (first, second)] == ["4", "8"]
    assert (first.part, first.protect, first.samples) == ("xczu9eg", "blind", 2)
    assert (second.part, second.protect, second.samples) == ("xc7a200t", "", None)
    assert [directives(x).period_ns for x in (second, third)] == [5, 7]
    assert (directives(third).rules[-1].options, third.flat) == ({"ii": "2"}, True)


@pytest.mark.parametrize("name", ["ml-kem", "saber", "frodokem-640", "rlwe-256", "mlwe-768"])
def test_a_shipped_core_keeps_the_key_that_the_cache_knows_it_by(read, directives, name):
    core_set = find_set(name)
    for profile in shipped_profiles(core_set):
        shipped = directives_for(core_set, profile)
        same = f"set_parameter LANES {shipped.parameters['LANES']}"
        (point,) = read(f"point {{set_core {name} -profile {profile}; {same}}}").points
        assert repr(directives(point).effect) == repr(shipped.effect)


def test_keys(read, directives, tmp_path):
    (tmp_path / "My Set.toml").write_text('format = 1\nbase = "rlwe-256"\n')
    same, variant, other, own = read("""
        set_core mlwe-768 -profile compact
        point n 1 { set_key reduction tables }
        point n 2 { set_key PRNG Trivium; set_key operations cpa }
        point n 3 { set_key rejection 2; set_key noise {kind table weights {9 6 1}} }
        point n 4 { set_core "My Set.toml"; set_key transform schoolbook }
    """).points
    assert [(x.set, x.set_keys) for x in (same, variant)] == [
        ("mlwe-768", {}),
        ("mlwe-768-cpa", {}),
    ]
    assert [directives(x).parameters["LANES"] for x in (same, variant)] == ["2", "4"]
    assert other.set_keys == {
        "name": "mlwe-768-variant",
        "base": "mlwe-768",
        "rejection": 2,
        "noise": {"kind": "table", "weights": [9, 6, 1]},
    }
    assert own.set_keys == {"name": "my-set", "base": "rlwe-256", "transform": "schoolbook"}
    assert "Schoolbook::step/terms" in own.directives


def test_a_kernel_alone_and_in_a_core(read):
    alone, inside, elsewhere = read(
        f"""set_kernel {EXAMPLE}
        point n 1 {{}}
        set_core ml-kem-512
        point n 2 {{}}
        point n 3 {{ set_kernel {EXAMPLE} -replaces encoder.compressor }}""",
        head="describe_sweep -format 1\n",
    ).points
    assert (alone.is_core, alone.replaces) == (False, "")
    assert "set_parameter Q 3329" in alone.directives
    assert [inside.replaces, elsewhere.replaces] == ["Compressor", "encoder.compressor"]


def test_a_kernel_alone_takes_no_parameter_that_only_cores_have(read):
    text = f"set_kernel {EXAMPLE}\npoint {{set_parameter MATRIX_SPONGES 1}}"
    assert read(text).points
    with pytest.raises(InputError, match="nothing uses the parameter MATRIX_SPONGES"):
        read(text, head="describe_sweep -format 1\n")


def test_a_kernel_is_no_sweep():
    with pytest.raises(InputError, match="names such a file with set_kernel"):
        read_sweep(str(ROOT / "examples" / "kernel" / "kernel.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sweep x {1} {\n\nset_cor saber}", r"study.tcl:5: unknown command 'set_cor'.*set_core"),
        ("point {\nset_parameter LANE 2}", r"study.tcl:4: nothing uses the parameter LANE"),
        ("point {\ncreate_clock -period fast}", r"study.tcl:4: 'fast' is not a value"),
        ("\npoint {set_core nothing}", r"study.tcl:4: 'nothing' is neither"),
        ("point {set_core saber -profile slow}", "neither a profile"),
        ("point {set_core saber -fast}", "the command is: set_core SET"),
        ("point {set_key reduction quick}", "unknown reduction 'quick'"),
        ("point {set_protect armour}", "unknown protection"),
        ("point {set_part xc2v40}", "unknown part"),
        ("point {set_samples 0}", "above 0"),
        ("set_limits -time nan", "above 0"),
        ("point {set_limits -time 5}", "outside any body"),
        ("point {set_kernel nowhere.toml}", "nowhere.toml"),
        ("sweep x {1 1} {}", "the same group and labels: 'x=1'"),
        ("sweep x {} {}", "one value or more"),
        ("sweep {x y} {1 2 3} {}", "one value or more"),
        ("sweep x {1 2}", "and then a body"),
        ("sweep group {1} {}", "other than `group`"),
        ("sweep x {\n1\n} {\n point {\n  if 1 {\n   nothing }}}", "study.tcl:8: unknown command"),
        ("point {\n point {\n  expr {1 / 0}}}", r"study.tcl:5: divide by zero"),
        ("point {}; exit", "ended early"),
        ("", "no point"),
        ("set v [lrepeat 5000 1]; sweep a $v b $v c $v {}", "at most 10000 points"),
    ],
)
def test_a_mistake_is_refused_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_format_and_the_backend_are_checked(read):
    with pytest.raises(InputError, match="reads -format 1, not 2"):
        read("", head="describe_sweep -format 2\n")
    with pytest.raises(InputError, match="start with: describe_sweep"):
        read("point {}", head="")
    with pytest.raises(InputError, match="needs set_core or set_kernel"):
        read("point {}", head="describe_sweep -format 1\n")
    with pytest.raises(InputError, match="not an AMD part"):
        read("point {set_part ecp5}", backend="vitis")


def test_a_file_from_windows(read):
    text = f"# Two clocks.\n{HEAD}\nsweep p {{4 \\\n5}} {{\n  create_clock -period $p\n}}\n"
    clean = read(text, head="")
    assert read(text.replace("\n", "\r\n"), head="\ufeff") == clean
    assert (clean.summary, names(clean)) == ("Two clocks.", ["p=4", "p=5"])


def test_only(read):
    points = read("sweep a {1 2 3} b {x y=z} {set_group g$a}").points
    assert [x.name for x in select(points, ["a=1", "a=3", "b=y=z"])] == [
        "g1 a=1 b=y=z",
        "g3 a=3 b=y=z",
    ]
    assert len(select(points, ["group=g2"])) == 2
    with pytest.raises(InputError, match="no point has a=4; its values are 1, 2, 3"):
        select(points, ["a=4"])
