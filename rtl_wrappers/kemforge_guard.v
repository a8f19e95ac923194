// Stands between the AXI streams and the engine, so that the engine can be wiped at any moment
// while every request still gets one response. A beat is {last, keep, data}.
//
// Requests reach the engine in the cycle they arrive, and responses take one cycle more.
module kemforge_guard #(
    parameter WIPE_CYCLES = 1
) (
    input wire clk,
    input wire rst,
    input wire zeroize,
`ifdef KEMFORGE_ALARM

    // To and from kemforge_alarm. `fault` says why `zeroize` is high.
    input  wire fault,
    output wire request_opens,
    output wire request_is_open,
    output wire owes,
`endif
`ifdef KEMFORGE_DUAL
    output wire wipe_starts,
`endif

    input  wire [72:0] s_beat,
    input  wire        s_valid,
    output reg         s_ready,
    output reg  [72:0] m_beat,
    output reg         m_valid,
    input  wire        m_ready,

    output wire        engine_reset,
    output wire        engine_wipe,
    output wire [72:0] request_data,
    output wire        request_valid,
    input  wire        request_ready,
    input  wire [72:0] response_data,
    input  wire        response_valid,
    output wire        response_ready
);
  localparam LAST = 72;
  localparam [7:0] ZEROIZE = 8'd9;
  localparam [2:0] DONE = 3'd0, ABORTED = 3'd6;

  reg in_request;  // A request has begun, and its last beat has not come.
  reg in_response;  // Likewise for the beats that have entered the output register.
  reg fenced;  // The newest request is a ZEROIZE. Later ones wait, or the wipe would hit them.
  reg cut_off;  // The guard drains the input, and answers in the engine's place with `status`.
  reg [2:0] status;

  // The headers of the requests whose response has not begun, without their flags.
  wire accepted = s_valid && s_ready;
  wire opens = accepted && !in_request;
  wire answers, none_open, one_open, has_room;
  wire [55:0] oldest;

  kemforge_open_requests open_requests (
      .clk(clk), .rst(rst), .push(opens), .header({s_beat[63:16], s_beat[7:0]}), .pop(answers),
      .oldest(oldest), .none(none_open), .one(one_open), .has_room(has_room)
  );

  // The engine judges whether a ZEROIZE is well formed. The guard keeps that status until the wipe
  // is over.
  wire zeroize_is_next = fenced && one_open && !in_response;
  wire judged = zeroize_is_next && response_valid && response_ready && !cut_off;
  wire [2:0] verdict = response_data[10:8];

`ifdef KEMFORGE_DUAL
  assign wipe_starts = rst || zeroize || (judged && verdict == DONE);

`endif
  kemforge_wipe_timer #(.CYCLES(WIPE_CYCLES)) wipe_timer (
      .clk(clk), .start(rst || zeroize || (judged && verdict == DONE)),
      .wipe(engine_wipe), .reset(engine_reset)
  );

  wire owes_a_beat = in_response || !none_open;
  wire fences = opens && s_beat[LAST] && s_beat[7:0] == ZEROIZE;
`ifdef KEMFORGE_ALARM
  localparam [2:0] FAULT = 3'd5;
  assign {request_opens, request_is_open, owes} = {opens, in_request, owes_a_beat};
`endif

  always @(posedge clk) begin
    fenced <= !rst && (fences || (fenced && !cut_off));
    cut_off <= rst || zeroize || judged || (cut_off && (engine_reset || owes_a_beat || in_request));
    if (rst || zeroize) status <= ABORTED;
    else if (judged) status <= verdict;
`ifdef KEMFORGE_ALARM
    if (fault && !rst) status <= FAULT;
`endif
  end

  // Input. `held` takes the one beat that arrives while the engine is not ready. It is zero while
  // the engine is cut off, so that nothing of a drained request gets in.
  reg [72:0] held;
  reg holding;
  wire refused = request_valid && !request_ready;
  wire stays_in_request = accepted ? !s_beat[LAST] : in_request;

  assign request_data = holding || cut_off ? held : s_beat;
  assign request_valid = !cut_off && (holding || accepted);

  always @(posedge clk) begin
    if (cut_off) held <= 73'd0;
    else if (s_ready) held <= s_beat;
    holding <= refused;
    in_request <= !rst && stays_in_request;
    if (rst) s_ready <= 1'b0;
    else if (zeroize || cut_off) s_ready <= stays_in_request;
    else s_ready <= !refused && !fences && !fenced && has_room;
  end

  // Output. A response that was cut short ends in a beat with no bytes.
  wire [72:0] own_header = {1'b1, 8'hff, oldest[55:8], 5'd0, status, oldest[7:0]};
  wire [72:0] own_beat = in_response ? {1'b1, 72'd0} : own_header;
  wire [72:0] next_beat = cut_off ? own_beat : response_data;
  wire next_valid = cut_off ? owes_a_beat && !engine_reset : response_valid && !zeroize_is_next;

  assign response_ready = !m_valid || m_ready;
  assign answers = response_ready && next_valid && !in_response;

  always @(posedge clk) begin
    // As a synchronous clear, keeping the data at zero between beats takes no LUTs.
    if (rst || (response_ready && !next_valid)) {m_valid, m_beat} <= 74'd0;
    else if (response_ready) {m_valid, m_beat} <= {1'b1, next_beat};
    if (rst) in_response <= 1'b0;
    else if (response_ready && next_valid) in_response <= !next_beat[LAST];
  end
endmodule
