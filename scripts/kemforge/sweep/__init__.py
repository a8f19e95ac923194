"""Design-space sweeps: a Tcl script names the points, and Dask measures them."""
