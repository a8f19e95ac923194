# A core behind an AXI DMA on a Zynq UltraScale+, from Verilog to kemforge.bit, with kemforge.hwh
# for PYNQ and kemforge.xsa for Vitis and PetaLinux. `kemforge vendor bitstream` runs it.
#   vivado -mode batch -source run.tcl
# Settings: part, board, mhz.
source job.tcl
source vivado_steps.tcl

# The newest version of an IP of AMD's.
proc add_ip {type name} {
    set definition [lindex [lsort -dictionary [get_ipdefs xilinx.com:ip:$type:*]] end]
    return [create_bd_cell -type ip -vlnv $definition $name]
}

proc configure {cell settings} {
    dict for {name value} $settings {
        lappend properties CONFIG.$name $value
    }
    set_property -dict $properties $cell
}

proc connect_bus {master slave} {
    connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
}

proc connect_wire {source args} {
    foreach sink $args {
        connect_bd_net [get_bd_pins $source] [get_bd_pins $sink]
    }
}

proc map_address {space segment offset range} {
    assign_bd_address -offset $offset -range $range \
        -target_address_space [get_bd_addr_spaces $space] [get_bd_addr_segs $segment]
}

create_project -force kemforge project -part $part
# The board's files hold the settings of its DDR memory and its peripherals.
set board_part [lindex [get_board_parts -quiet -latest_file_version *:$board:part0:*] 0]
if {$board_part eq ""} {
    error "Vivado has no board files for $board. Install them with Tools > Vivado Store."
}
set_property board_part $board_part [current_project]
add_files -norecurse [verilog_files]
update_compile_order -fileset sources_1

create_bd_design system
set ps [add_ip zynq_ultra_ps_e ps]
apply_bd_automation -rule xilinx.com:bd_rule:zynq_ultra_ps_e -config {apply_board_preset 1} $ps
# M_AXI_GP0 is the port HPM0_FPD, and S_AXI_GP2 is HP0_FPD.
configure $ps [list \
    PSU__USE__M_AXI_GP0 1 PSU__USE__M_AXI_GP1 0 PSU__USE__M_AXI_GP2 0 PSU__USE__S_AXI_GP2 1 \
    PSU__USE__IRQ0 0 PSU__FPGA_PL0_ENABLE 1 PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ $mhz]
add_ip proc_sys_reset resets
configure [add_ip smartconnect register_bus] {NUM_SI 1 NUM_MI 2}
configure [add_ip smartconnect memory_bus] {NUM_SI 2 NUM_MI 1}
# The width of the stream from the core follows from its connection.
configure [add_ip axi_dma dma] {
    c_include_sg 0 c_sg_include_stscntrl_strm 0 c_sg_length_width 26
    c_m_axi_mm2s_data_width 64 c_m_axis_mm2s_tdata_width 64 c_mm2s_burst_size 64
    c_s2mm_burst_size 64
}
configure [add_ip axi_gpio control] {C_GPIO_WIDTH 2 C_ALL_OUTPUTS 1}
create_bd_cell -type module -reference kemforge_zynq kem

connect_bus ps/M_AXI_HPM0_FPD register_bus/S00_AXI
connect_bus register_bus/M00_AXI dma/S_AXI_LITE
connect_bus register_bus/M01_AXI control/S_AXI
connect_bus dma/M_AXI_MM2S memory_bus/S00_AXI
connect_bus dma/M_AXI_S2MM memory_bus/S01_AXI
connect_bus memory_bus/M00_AXI ps/S_AXI_HP0_FPD
connect_bus dma/M_AXIS_MM2S kem/s_axis
connect_bus kem/m_axis dma/S_AXIS_S2MM

connect_wire ps/pl_clk0 ps/maxihpm0_fpd_aclk ps/saxihp0_fpd_aclk resets/slowest_sync_clk \
    register_bus/aclk memory_bus/aclk control/s_axi_aclk kem/aclk \
    dma/s_axi_lite_aclk dma/m_axi_mm2s_aclk dma/m_axi_s2mm_aclk
connect_wire ps/pl_resetn0 resets/ext_reset_in
connect_wire resets/interconnect_aresetn register_bus/aresetn memory_bus/aresetn
connect_wire resets/peripheral_aresetn dma/axi_resetn control/s_axi_aresetn kem/aresetn
connect_wire control/gpio_io_o kem/control

map_address ps/Data dma/S_AXI_LITE/Reg 0xA0000000 0x10000
map_address ps/Data control/S_AXI/Reg 0xA0010000 0x10000
map_address dma/Data_MM2S ps/SAXIGP2/HP0_DDR_LOW 0x00000000 0x80000000
map_address dma/Data_S2MM ps/SAXIGP2/HP0_DDR_LOW 0x00000000 0x80000000

validate_bd_design
save_bd_design
if {$masked} {
    add_files -fileset constrs_1 -norecurse masked.xdc
    set_property synth_checkpoint_mode None [get_files system.bd]
    keep_shares_apart
}
add_files -norecurse [make_wrapper -files [get_files system.bd] -top]
set_property top system_wrapper [current_fileset]
update_compile_order -fileset sources_1

launch_runs impl_1 -to_step write_bitstream -jobs 4
wait_on_run impl_1
if {[get_property PROGRESS [get_runs impl_1]] ne "100%"} {
    error "Implementation failed. See the logs in project/kemforge.runs."
}
open_run impl_1
write_reports
require_timing_met

file copy -force project/kemforge.runs/impl_1/system_wrapper.bit kemforge.bit
file copy -force project/kemforge.gen/sources_1/bd/system/hw_handoff/system.hwh kemforge.hwh
write_hw_platform -fixed -include_bit -force kemforge.xsa
