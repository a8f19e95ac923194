// Sends the beats of requests.hex, feeds entropy.hex, and compares every response beat with
// responses.hex. It ends with PASS, or stops with an error at the first fault.
//
//   +overlap     Send each request without waiting for the response before it.
//   +stalls=N    Stall every stream in N percent of the cycles.
//
// A line of the two beat files is `marks tkeep tdata`. Bit 0 of marks is tlast. Bit 1 asks for a
// zeroize pulse before a request; in a response, it says that the payload cannot be predicted.
// Idle inputs are X, and a 4-state simulator checks that no output ever is.
// verilator lint_off PROCASSINIT
module kemforge_bench #(
    parameter integer WIDTH = 64
) (
    input wire clk
);
  localparam integer PATIENCE = 100_000;  // cycles without a beat
  localparam integer HEADER_BITS = 64;

  reg aresetn = 1'b0, zeroize = 1'b0;
  reg [WIDTH-1:0] s_data = 'x;
  reg [WIDTH/8-1:0] s_keep = 'x;
  reg s_last = 1'bx, s_valid = 1'b0, m_ready = 1'b0;
  reg [63:0] rand_data = 'x;
  reg rand_valid = 1'b0;
  wire [WIDTH-1:0] m_data;
  wire [WIDTH/8-1:0] m_keep;
  wire s_ready, m_last, m_valid, rand_ready;

  kemforge_bench_port #(.WIDTH(WIDTH)) port (.*);

  integer requests, responses, entropy, stalls;
  reg overlap;
  initial begin
    requests  = $fopen("requests.hex", "r");
    responses = $fopen("responses.hex", "r");
    entropy   = $fopen("entropy.hex", "r");
    if (requests == 0 || responses == 0 || entropy == 0)
      $fatal(1, "FAIL: run the bench in the folder that holds its .hex files");
    overlap = $test$plusargs("overlap") != 0;
    if ($value$plusargs("stalls=%d", stalls) == 0) stalls = 0;
  end

  // The bench's own bookkeeping is sequential code; only what the core sees is non-blocking.
  // verilator lint_off BLKSEQ
  integer cycle = 0, last_beat = 0, begun = 0, answered = 0, beat = 0;
  integer began_at[0:255];
  reg [1:0] marks;
  reg [WIDTH-1:0] data;
  reg [WIDTH/8-1:0] keep;
  reg loaded = 1'b0, exhausted = 1'b0, in_request = 1'b0, stalled = 1'b0;
  reg [WIDTH+WIDTH/8:0] offered;

  function automatic go;
    go = $urandom % 100 >= stalls;
  endfunction

  task automatic send;
    if (s_valid && s_ready) begin
      if (!in_request) begun = begun + 1;
      in_request = !s_last;
      last_beat  = cycle;
    end
    zeroize <= 1'b0;
    if (!s_valid || s_ready) begin
      {s_valid, s_last, s_keep, s_data} <= {1'b0, {(WIDTH + WIDTH / 8 + 1) {1'bx}}};
      if (!loaded && !exhausted) begin
        loaded = $fscanf(requests, "%h %h %h", marks, keep, data) == 3;
        exhausted = !loaded;
      end
      if (loaded && marks[1]) begin
        zeroize <= answered == begun;
        marks[1] = answered != begun;
      end else if (loaded && (in_request || overlap || answered == begun) && go()) begin
        {s_valid, s_last, s_keep, s_data} <= {1'b1, marks[0], keep, data};
        loaded = 1'b0;
        // Time runs from the offer: a wide beat is at work before it is acknowledged.
        if (!in_request) began_at[begun%256] = cycle + 1;
      end
    end
  endtask

  task automatic feed_entropy;
    reg [63:0] word;
    if (!rand_valid || rand_ready) begin
      {rand_valid, rand_data} <= {1'b0, 64'bx};
      if (go()) if ($fscanf(entropy, "%h", word) == 1) {rand_valid, rand_data} <= {1'b1, word};
    end
  endtask

  task automatic check;
    reg last, unpredictable;
    reg [1:0] wanted_marks;
    integer i;
    reg [WIDTH-1:0] wanted_data;
    reg [WIDTH/8-1:0] wanted_keep;
    if (^{s_ready, rand_ready, m_valid, m_last, m_keep, m_data} === 1'bx)
      $fatal(1, "FAIL: an output is X in cycle %0d", cycle);
    if (!m_valid && m_data != 0) $fatal(1, "FAIL: tdata is not 0 in idle cycle %0d", cycle);
    if (stalled && {m_valid, m_last, m_keep, m_data} != {1'b1, offered})
      $fatal(1, "FAIL: the beat on offer changed in cycle %0d", cycle);
    stalled = m_valid && !m_ready;
    offered = {m_last, m_keep, m_data};
    m_ready <= go();

    if (m_valid && m_ready) begin
      if ($fscanf(responses, "%h %h %h", wanted_marks, wanted_keep, wanted_data) != 3)
        $fatal(1, "FAIL: a beat follows the last response");
      {unpredictable, last} = wanted_marks;
      for (i = 0; unpredictable && i < WIDTH; i = i + 1)
        if (beat * WIDTH + i >= HEADER_BITS) wanted_data[i] = m_data[i];
      if (offered != {last, wanted_keep, wanted_data})
        $fatal(1, "FAIL: response %0d, beat %0d is %h %h %h, not %h %h %h", answered, beat,
               m_last, m_keep, m_data, last, wanted_keep, wanted_data);
      beat = m_last ? 0 : beat + 1;
      last_beat = cycle;
      if (m_last) begin
        $display("response %0d is right: cycles %0d to %0d", answered, began_at[answered%256],
                 cycle);
        answered = answered + 1;
      end
    end
  endtask

  task automatic conclude;
    // A few idle cycles first, in which a stray beat would show.
    if (exhausted && !s_valid && answered == begun && cycle - last_beat > 100) begin
      if (answered == 0 || $fscanf(responses, "%h", data) == 1)
        $fatal(1, "FAIL: requests.hex ends after %0d requests", answered);
      else $display("PASS: %0d responses in %0d cycles", answered, cycle);
      $finish;
    end
    if (cycle - last_beat > PATIENCE) $fatal(1, "FAIL: response %0d does not come", answered);
  endtask

  always @(posedge clk) begin
    // One cycle of reset is enough.
    aresetn <= 1'b1;
    if (aresetn) begin
      check;
      send;
      feed_entropy;
      conclude;
    end
    cycle = cycle + 1;
  end
  // verilator lint_on BLKSEQ
endmodule
