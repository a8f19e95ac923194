// Offers the values of the file NAME.hex, with random gaps in which the data is noise.
module bench_source #(
    parameter int WIDTH = 1,
    parameter string NAME = ""
) (
    input logic clk,
    input logic rst,
    input int cycle,
    input int stall_percent,
    output logic [WIDTH-1:0] data,
    output logic valid,
    input logic ready
);
  int file;
  initial file = $fopen({NAME, ".hex"}, "r");

  always @(posedge clk) begin
    automatic logic [WIDTH-1:0] value = WIDTH'({(WIDTH + 31) / 32{$urandom}});
    automatic logic found = 0;
    if (!rst && valid && ready) $display("%s %0d", NAME, cycle);
    if (rst || !valid || ready) begin
      if (!rst && $urandom_range(99) >= stall_percent) begin
        if (!$feof(file)) found = $fscanf(file, "%h\n", value) == 1;
      end
      data  <= value;
      valid <= found;
    end
  end
endmodule
