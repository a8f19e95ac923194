// Watches an engine that detects faults, for what the engine cannot do itself. While `fault` is
// high, the guard wipes the core and gives every open request status 5. A beat is {last, keep, data}.
module kemforge_alarm (
    input wire clk,
    input wire rst,
`ifdef KEMFORGE_DUAL
    input wire mismatch,
`endif

    // From the guard: a header comes in; a request has not ended; a response is owed.
    input wire opens,
    input wire in_request,
    input wire owes,

    input wire [9:0] operation_and_flags,
    input wire       s_valid,
    input wire       s_ready,
    input wire       m_valid,
    input wire       rand_valid,
    input wire       rand_ready,

    input wire [72:0] request_data,
    input wire        request_valid,
    input wire        request_ready,
    input wire        response_passes,
    input wire        response_last,
    input wire [ 2:0] response_status,

    output reg fault
);
  localparam TIMER_BITS = 2;  // Set for each engine by `kemforge build`, as are the next four.
  localparam KEYGEN_WORDS = 8;
  localparam ENCAPS_WORDS = 4;
  localparam SEED_WORDS = 0;
  localparam MASKED = 0;
  localparam ENCRYPT_WORDS = 4;
  localparam DEBT_BITS = $clog2(32 * (KEYGEN_WORDS + ENCAPS_WORDS + SEED_WORDS));
  localparam [2:0] FAULT = 3'd5;

  // The engine has found a fault.
  reg in_response;
  wire reported = response_passes && !in_response && response_status == FAULT;

  always @(posedge clk) in_response <= !rst && (response_passes ? !response_last : in_response);

  // A beat has changed while it waited in the guard, before the engine could sign it. A request
  // with shares of a key is left out, or their parities would meet here.
  reg has_shares, waited, parity, former_parity, compares;
  wire watches = request_valid && !has_shares;
  wire altered = compares && parity != former_parity;

  always @(posedge clk) begin
    has_shares <= MASKED != 0 && !rst && (opens ? operation_and_flags[9] : has_shares);
    waited <= !rst && watches && !request_ready;
    compares <= !rst && waited && watches;
    parity <= !rst && watches && ^request_data;
    former_parity <= !rst && parity;
  end

  // The words of entropy that the open requests may still wait for. A malformed one takes fewer,
  // which can only put an alarm off.
  reg [DEBT_BITS-1:0] coins, seed, debt;
  wire [7:0] operation = operation_and_flags[7:0];
  wire decrypts = operation == 8'd3 || operation == 8'd8 || operation == 8'd11;
  wire draws_seed = MASKED != 0 ? operation != 8'd0 && operation != 8'd9 : decrypts;
  wire repays = rand_ready && debt != 0;

  always @(posedge clk) begin
    seed <= opens && draws_seed ? SEED_WORDS : 0;
    coins <= 0;
    if (opens && operation_and_flags[8])
      case (operation)
        8'd1, 8'd6: coins <= KEYGEN_WORDS;  // KEYGEN, KEYGEN_KEEP
        8'd2, 8'd7: coins <= ENCAPS_WORDS;  // ENCAPS, ENCAPS_KEPT
        8'd10: coins <= ENCRYPT_WORDS;
        default: ;
      endcase
    debt <= rst || !owes ? 0 : debt + seed + coins - {{DEBT_BITS - 1{1'b0}}, repays};
  end

  // The watchdog: the core has work, no beat moves, and it is not the host's turn.
  reg [TIMER_BITS:0] timer;
  reg silent;
  wire moves = m_valid || (s_valid && s_ready);
  wire awaits_host = (in_request && !s_valid) || (debt != 0 && !rand_valid);

  always @(posedge clk) begin
    silent <= !rst && (owes || in_request) && !moves && !awaits_host;
    timer <= silent ? timer + 1'b1 : 0;
    fault <= !rst && (reported || altered || timer[TIMER_BITS]);
`ifdef KEMFORGE_DUAL
    if (mismatch && !rst) fault <= 1'b1;
`endif
  end
endmodule
