// The top module: the generated engine behind its guard. See docs/protocol.md.
// Every output comes straight from a register.
module kemforge_core (
    input wire aclk,
    input wire aresetn,

    input  wire [63:0] s_axis_tdata,
    input  wire [ 7:0] s_axis_tkeep,
    input  wire        s_axis_tlast,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,

    output wire [63:0] m_axis_tdata,
    output wire [ 7:0] m_axis_tkeep,
    output wire        m_axis_tlast,
    output wire        m_axis_tvalid,
    input  wire        m_axis_tready,

    input  wire [63:0] s_rand_tdata,
    input  wire        s_rand_tvalid,
    output reg         s_rand_tready,

    input wire zeroize
);
  localparam WIPE_CYCLES = 1;  // Set for each engine by `kemforge build`.

  wire engine_reset, engine_wipe;
  wire [72:0] request_data, response_data;
  wire request_valid, request_ready, response_valid, response_ready;

`ifdef KEMFORGE_DUAL
  wire [72:0] unchecked_data;
  wire unchecked_valid, unchecked_ready, wipe_starts, mismatch;
`endif
`ifdef KEMFORGE_ALARM
  wire fault, opens, in_request, owes;

  kemforge_alarm alarm (
`ifdef KEMFORGE_DUAL
      .mismatch(mismatch),
`endif
      .clk(aclk), .rst(engine_reset), .opens(opens), .in_request(in_request), .owes(owes),
      .operation_and_flags(s_axis_tdata[9:0]), .s_valid(s_axis_tvalid), .s_ready(s_axis_tready),
      .m_valid(m_axis_tvalid), .rand_valid(s_rand_tvalid), .rand_ready(s_rand_tready),
      .request_data(request_data), .request_valid(request_valid), .request_ready(request_ready),
      .response_passes(response_valid && response_ready), .response_last(response_data[72]),
      .response_status(response_data[10:8]), .fault(fault)
  );

`endif
  kemforge_guard #(.WIPE_CYCLES(WIPE_CYCLES)) guard (
`ifdef KEMFORGE_ALARM
      .clk(aclk), .rst(!aresetn), .zeroize(zeroize || fault),
      .fault(fault), .request_opens(opens), .request_is_open(in_request), .owes(owes),
`else
      .clk(aclk), .rst(!aresetn), .zeroize(zeroize),
`endif
`ifdef KEMFORGE_DUAL
      .wipe_starts(wipe_starts),
`endif
      .s_beat({s_axis_tlast, s_axis_tkeep, s_axis_tdata}),
      .s_valid(s_axis_tvalid), .s_ready(s_axis_tready),
      .m_beat({m_axis_tlast, m_axis_tkeep, m_axis_tdata}),
      .m_valid(m_axis_tvalid), .m_ready(m_axis_tready),
      .engine_reset(engine_reset), .engine_wipe(engine_wipe),
      .request_data(request_data), .request_valid(request_valid), .request_ready(request_ready),
      .response_data(response_data), .response_valid(response_valid),
      .response_ready(response_ready)
  );

  // A word on offer cannot change, so the engine reads it in place and it is acknowledged one
  // cycle later. No entropy is stored ahead of need.
  wire entropy_valid = s_rand_tvalid && !s_rand_tready;
  wire entropy_ready;
  always @(posedge aclk) s_rand_tready <= aresetn && !engine_reset && entropy_valid && entropy_ready;

  kemforge_engine engine (
      .clk(aclk), .rst(engine_reset), .wipe(engine_wipe),
      .request_data(request_data), .request_valid(request_valid), .request_ready(request_ready),
`ifdef KEMFORGE_DUAL
      .response_data(unchecked_data), .response_valid(unchecked_valid),
      .response_ready(unchecked_ready),
`else
      .response_data(response_data), .response_valid(response_valid),
      .response_ready(response_ready),
`endif
      .entropy_data(s_rand_tdata), .entropy_valid(entropy_valid), .entropy_ready(entropy_ready)
  );
`ifdef KEMFORGE_DUAL

  kemforge_dual #(.WIPE_CYCLES(WIPE_CYCLES)) dual (
      .clk(aclk), .wipe_starts(wipe_starts),
      .s_beat({s_axis_tlast, s_axis_tkeep, s_axis_tdata}), .s_moves(s_axis_tvalid && s_axis_tready),
      .rst(engine_reset), .wipe(engine_wipe),
      .request_valid(request_valid), .request_ready(request_ready),
      .entropy_data(s_rand_tdata), .entropy_valid(entropy_valid), .entropy_ready(entropy_ready),
      .unchecked_data(unchecked_data), .unchecked_valid(unchecked_valid),
      .unchecked_ready(unchecked_ready),
      .response_data(response_data), .response_valid(response_valid),
      .response_ready(response_ready), .mismatch(mismatch)
  );
`endif
endmodule
