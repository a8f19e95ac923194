#pragma once

#include "codec/packer.hpp"
#include "gadget/compress.hpp"
#include "gadget/voter.hpp"

namespace kemforge {
namespace gadget {

// The plain Voter and Compressor, from arithmetic shares to fresh Boolean shares. Modulo a power of
// two it truncates. It takes a beat a cycle, and a beat of masks with each.
template <class Ring, int LANES, Widths WIDTHS, int REPEATS = 1>
class Compressor {
  static_assert(widest(WIDTHS) == Ring::BITS, "whole coefficients are the widest fields");
  using Lane = Compress<Ring, WIDTHS, (REPEATS > 1 ? 1 : 0)>;
  using Voting = Votes<Ring, LANES, REPEATS>;

 public:
  using Beat = FieldBeat<LANES, WIDTHS>;
  static constexpr int RANDOM_BITS = (LANES * Lane::RANDOM_BITS) + Voting::RANDOM_BITS;

  void connect(SharedFifo<Arithmetic<Beat>>& in, SharedFifo<Boolean<Beat>>& out,
               Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_DATAFLOW;
    run(task, in, out, masks);
  }

 private:
  class MaskedCompressor : Gadget {
   public:
    void step(SharedFifo<Arithmetic<Beat>>& in, SharedFifo<Boolean<Beat>>& out,
              Stream<UInt<RANDOM_BITS>>& masks) {
      KEMFORGE_PIPELINE;
      const Arithmetic<Beat> beat = in.read();
      Dealer<RANDOM_BITS> dealer(masks.read());
      const Width width = share(beat, 0).width;
      const auto coefficients = share_wise([](const Beat& part) { return part.fields; }, beat);
      Boolean<Coeffs<Ring, LANES>> fields{};
      for (int lane = 0; lane < LANES; ++lane) {
        set_lane(fields, lane, Lane::of(lane_of(coefficients, lane), width, dealer));
      }
      if (votes_.count(fields, width == 1, dealer)) {
        const auto as_beat = [](const Coeffs<Ring, LANES>& part, Width d, Ways ways) {
          return Beat{part, d, ways};
        };
        out.write(share_wise(as_beat, fields, width, share(beat, 0).ways));
      }
    }

   private:
    Voting votes_;
  };

  MaskedCompressor task;
};

}  // namespace gadget
}  // namespace kemforge
