"""What masking costs and what it buys: the measurements of reports/masking.md."""
