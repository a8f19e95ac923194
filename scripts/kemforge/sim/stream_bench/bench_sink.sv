// Prints the values that it takes at random moments, and checks that an offer is never withdrawn.
module bench_sink #(
    parameter int WIDTH = 1,
    parameter string NAME = ""
) (
    input logic clk,
    input logic rst,
    input int cycle,
    input int stall_percent,
    input logic [WIDTH-1:0] data,
    input logic valid,
    output logic ready
);
  logic waiting;
  logic [WIDTH-1:0] offered;

  always @(posedge clk) begin
    if (!rst && waiting && !(valid && data == offered)) $fatal(1, "%s withdrew an offer", NAME);
    if (!rst && valid && ready) $display("%s %0d %h", NAME, cycle, data);
    waiting <= !rst && valid && !ready;
    offered <= data;
    ready   <= $urandom_range(99) >= stall_percent;
  end
endmodule
