"""Only a core with `crt` or `dual` gets the alarm, and no core is left with a macro to define."""

import re

import pytest

from kemforge.core.sets import permitted_set
from kemforge.core.wrappers import wrap_engine
from kemforge.errors import KemforgeError
from kemforge.protect.alarm import Alarm, alarm_settings


@pytest.mark.parametrize("protect", ["", "blind", "crt", "masked,crt", "dual", "blind,crt,dual"])
def test_the_alarm_comes_with_crt_or_dual(protect, tmp_path):
    wrap_engine(tmp_path, 77, alarm_settings(permitted_set("ml-kem-512", False, protect)))
    text = "".join(file.read_text() for file in tmp_path.iterdir())
    assert "localparam WIPE_CYCLES = 77;" in text
    assert "`" not in re.sub("//.*", "", text)
    detects_faults = "crt" in protect or "dual" in protect
    assert ("kemforge_alarm" in text) == ("status <= FAULT" in text) == detects_faults
    assert ("kemforge_dual" in text) == ("mismatch" in text) == ("dual" in protect)
    assert ("localparam MASKED = 1;" in text) == ("masked" in protect)


def test_a_setting_that_the_verilog_lacks_is_an_error(tmp_path):
    with pytest.raises(KemforgeError, match="0 localparams TIMER_BYTES"):
        wrap_engine(tmp_path, 1, Alarm({"TIMER_BYTES": 2}))
