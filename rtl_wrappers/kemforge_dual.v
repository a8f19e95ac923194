// A second engine, which does all that the leading one does two cycles later. A beat leaves only
// when both have given it, and `mismatch` says that they have parted. A beat is {last, keep, data}.
module kemforge_dual #(
    parameter WIPE_CYCLES = 1
) (
    input wire        clk,
    input wire        wipe_starts,
    input wire [72:0] s_beat,
    input wire        s_moves,

    // The ports of the leading engine.
    input  wire        rst,
    input  wire        wipe,
    input  wire        request_valid,
    input  wire        request_ready,
    input  wire [63:0] entropy_data,
    input  wire        entropy_valid,
    input  wire        entropy_ready,
    input  wire [72:0] unchecked_data,
    input  wire        unchecked_valid,
    output wire        unchecked_ready,

    output reg  [72:0] response_data,
    output wire        response_valid,
    input  wire        response_ready,
    output reg         mismatch
);
  localparam BUFFER_BEATS = 8;  // Set by `kemforge build`, whose wipe must sweep them.
  localparam LAG = 2, LAST = 72;

  // With one timer for both, a single fault in it would strike both engines alike.
  wire late_reset, late_wipe;

  kemforge_wipe_timer #(.CYCLES(WIPE_CYCLES + LAG)) wipe_timer (
      .clk(clk), .start(wipe_starts), .wipe(late_wipe), .reset(late_reset)
  );

  // Each stream as {request, entropy, response}: what the engine is shown, and what it does.
  wire [2:0] shown = {request_valid, entropy_valid, unchecked_ready};
  wire [2:0] moves = shown & {request_ready, entropy_ready, unchecked_valid};
  wire [2:0] late_shown, expected_moves, late_willing;
  wire [72:0] late_request, late_response;
  wire [63:0] late_entropy;

  // A beat is copied at the port, so no fault in the guard can give both engines another one.
  kemforge_lag #(.WIDTH(73)) requests (
      .clk(clk), .rst(rst), .load(request_valid && s_moves), .value(s_beat), .late(late_request)
  );
  kemforge_lag #(.WIDTH(64)) entropy (
      .clk(clk), .rst(rst), .load(moves[1]), .value(entropy_data), .late(late_entropy)
  );
  kemforge_lag #(.WIDTH(6)) handshakes (
      .clk(clk), .rst(rst), .load(1'b1), .value({shown, moves}),
      .late({late_shown, expected_moves})
  );

  (* dont_touch = "yes" *)
  kemforge_engine engine (
      .clk(clk), .rst(late_reset), .wipe(late_wipe),
      .request_data(late_request), .request_valid(late_shown[2]), .request_ready(late_willing[2]),
      .entropy_data(late_entropy), .entropy_valid(late_shown[1]), .entropy_ready(late_willing[1]),
      .response_data(late_response), .response_valid(late_willing[0]),
      .response_ready(late_shown[0])
  );

  // The beats are compared as they leave two buffers, so a fault in either buffer shows too.
  wire [2:0] late_moves = late_shown & late_willing;
  wire [72:0] beat, late_beat;
  wire has_beat, has_late_beat, has_late_room, advances;
  wire has_pair = has_beat && has_late_beat;
  wire takes_pair = has_pair && advances;

  kemforge_fifo_lut #(.WIDTH(73), .DEPTH(BUFFER_BEATS)) beats (
      .clk(clk), .rst(rst), .wipe(wipe),
      .in_data(unchecked_data), .in_valid(unchecked_valid), .in_ready(unchecked_ready),
      .out_data(beat), .out_valid(has_beat), .out_ready(takes_pair)
  );
  kemforge_fifo_lut #(.WIDTH(73), .DEPTH(BUFFER_BEATS)) late_beats (
      .clk(clk), .rst(late_reset), .wipe(late_wipe),
      .in_data(late_response), .in_valid(late_moves[0]), .in_ready(has_late_room),
      .out_data(late_beat), .out_valid(has_late_beat), .out_ready(takes_pair)
  );

  wire out_of_step = late_moves != expected_moves || (late_moves[0] && !has_late_room);
  wire unmatched = has_late_beat && (!has_beat || beat != late_beat);
  always @(posedge clk) mismatch <= !late_reset && (mismatch || out_of_step || unmatched);

  // A header is withheld until the word after it has matched, so a wrong secret gets status 5.
  reg full, withheld, in_response;
  assign response_valid = full && !withheld && !mismatch;
  assign advances = !full || (response_valid && response_ready);

  always @(posedge clk) begin
    // Between beats an engine's port may show any secret, which a fault in `full` would let out.
    if (late_reset || (advances && !has_pair)) {full, response_data} <= 74'd0;
    else if (advances) {full, response_data} <= {1'b1, beat};
    if (late_reset) {withheld, in_response} <= 2'b00;
    else if (takes_pair) {withheld, in_response} <= {!in_response && !beat[LAST], !beat[LAST]};
    else if (has_pair) withheld <= 1'b0;
  end
endmodule
