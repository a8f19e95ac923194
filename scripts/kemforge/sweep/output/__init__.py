"""What a sweep leaves in its folder. See docs/sweep-results.md."""

from kemforge.sweep.output.folder import check_folder, write_results
from kemforge.sweep.output.records import read_results

__all__ = ["check_folder", "read_results", "write_results"]
