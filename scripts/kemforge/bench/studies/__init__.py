"""The pages of reports/studies/, one for each shipped sweep. `make studies` writes them."""
