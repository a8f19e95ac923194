# MLWE-1024's matrix from Trivium, with a fixed number of rejection steps or with exact rejection
# (Zijlstra's thesis, Figure 5.12).
describe_sweep -format 1 -title "Rejection steps"
set_kernel kernels/matrix.toml
set_synthesis flat
set_parameter LANES 4

sweep steps {0 1 2 3 4 exact} {
    set_parameter STEPS [expr {$steps eq "exact" ? -1 : $steps}]
}
