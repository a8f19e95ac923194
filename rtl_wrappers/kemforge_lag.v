// `late` is the value that was loaded two cycles ago. Synthesis cannot look through it.
module kemforge_lag #(
    parameter WIDTH = 1
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             load,
    input  wire [WIDTH-1:0] value,
    output wire [WIDTH-1:0] late
);
  wire [WIDTH-1:0] halfway;

  kemforge_barrier #(.WIDTH(WIDTH)) first (
      .clk(clk), .rst(rst), .load(load), .value(value), .held(halfway)
  );
  kemforge_barrier #(.WIDTH(WIDTH)) second (
      .clk(clk), .rst(rst), .load(1'b1), .value(halfway), .held(late)
  );
endmodule
