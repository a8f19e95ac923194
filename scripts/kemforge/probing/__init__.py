"""Checks of masking on what the tools produced: docs/probing.md."""

from kemforge.probing.stimulus import Known, Probed, Secret, Share, Uniform

__all__ = ["Known", "Probed", "Secret", "Share", "Uniform"]
