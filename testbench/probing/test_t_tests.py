"""Noise-free t-tests of the shipped gadgets, with their controls."""

from pathlib import Path

import pytest

from kemforge.probing import catalogue
from kemforge.probing.checker import Verdict
from kemforge.probing.subject import Subject
from kemforge.probing.t_tests import TRACES, t_test_gadget

GADGETS = {gadget.title: gadget for gadget in catalogue.tested_gadgets()}
QUICK = ["dom-and 13 bits", "a2b q = 3329", "b2a q = 8192", "splitter 64 bits"]
pytestmark = pytest.mark.xdist_group("probing")


@pytest.mark.parametrize(
    ("title", "traces"),
    [
        *((title, 1 << 15) for title in QUICK),
        *(pytest.param(title, TRACES, marks=pytest.mark.campaign) for title in GADGETS),
    ],
)
def test_only_the_controls_leak(title, traces):
    found = t_test_gadget(GADGETS[title], traces)
    assert found.traces >= traces
    assert found.verdict == Verdict.SECURE, found


def test_too_few_traces_for_the_controls_decide_nothing():
    assert t_test_gadget(GADGETS[QUICK[0]], 256).verdict == Verdict.UNDECIDED


def test_both_shares_through_one_register_leak():
    textbook = Subject("textbook", "", Path(__file__).with_name("textbook.cpp"), "top")
    found = t_test_gadget(textbook, 2048)
    assert found.leaks
    assert found.where.startswith("serial_mover")
