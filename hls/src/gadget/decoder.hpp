#pragma once

#include "codec/decoder.hpp"
#include "gadget/convert.hpp"
#include "gadget/declassify.hpp"
#include "route/script.hpp"

namespace kemforge {
namespace gadget {

// One domain's share of a beat of fields, and what is to become of it.
template <int LANES, Widths WIDTHS>
struct CutBeat {
  Fields<LANES, WIDTHS> fields;
  DecodeCommand command;
  bool last;
};

template <int LANES, Widths WIDTHS, int BEATS>
class Cutter {
 public:
  void step(Stream<DecodeCommand>& commands, Stream<Word>& in,
            Stream<CutBeat<LANES, WIDTHS>>& out) {
    KEMFORGE_PIPELINE;
    reader_.advance(commands, in,
                    [&](const Fields<LANES, WIDTHS>& fields, DecodeCommand command, bool last) {
                      out.write({fields, command, last});
                    });
  }

 private:
  CommandedReader<DecodeCommand, LANES, WIDTHS, BEATS> reader_;
};

// Fields in Boolean shares to coefficients in arithmetic shares, a beat a cycle. Only the beats of
// a secret take masks.
template <class Ring, int LANES, Widths WIDTHS>
class FieldConverter : Gadget {
  using Plain = kemforge::Decoder<Ring, LANES, WIDTHS>;
  using Beat = typename Plain::Beat;
  using Cut = CutBeat<LANES, WIDTHS>;

 public:
  static constexpr int RANDOM_BITS = LANES * B2A<Ring>::RANDOM_BITS;

  void step(SharedFifo<Boolean<Cut>>& in, SharedFifo<Arithmetic<Routed<Beat>>>& out,
            Stream<bool>& unreduced, Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_PIPELINE;
    const Boolean<Cut> cut = in.read();
    const DecodeCommand command = share(cut, 0).command;
    const bool is_secret = (command.ways & IS_SECRET) != 0;
    KEMFORGE_ASSERT(!is_secret || command.width == Ring::BITS || is_power_of_two(Ring::Q),
                    "a secret cannot be decompressed");
    // A mask that is not taken must not show, or it would serve twice.
    Dealer<RANDOM_BITS> dealer(registered(is_secret ? masks.read() : UInt<RANDOM_BITS>{0}));

    const auto fields = share_wise([](const Cut& part) { return part.fields; }, cut);
    Arithmetic<Beat> converted{};
    Beat values;
    for (int lane = 0; lane < LANES; ++lane) {
      set_lane(converted, lane, B2A<Ring>::of(lane_of(fields, lane), dealer));
      values[lane] = declassify(lane_of(fields, lane), Because::IT_CAME_IN_PUBLIC, !is_secret);
    }
    const bool too_large = Plain::decode(values, command);

    Arithmetic<Beat> opened = known<Arithmetic<Beat>>(values);
    if ((command.ways & IS_FACTOR) != 0) {
      share(opened, 1) = values;
    }
    const auto routed = [](const Beat& part, Ways ways) { return Routed<Beat>{part, ways}; };
    out.write(share_wise(routed, select(is_secret, converted, opened), command.ways));
    noted_ |= command.checks && too_large;
    if (command.reports && share(cut, 0).last) {
      unreduced.write(noted_);
      noted_ = false;
    }
  }

 private:
  bool noted_ = false;
};

// The plain Decoder on shares. The top bits of a command's ways say what its polynomial is:
//   IS_SECRET   converted to fresh shares; modulo a prime it must have the full width
//   IS_FACTOR   public, and the same value for both domains
//   neither     public, as (value, 0)
template <class Ring, int LANES, Widths WIDTHS>
class Decoder {
  using Converter = FieldConverter<Ring, LANES, WIDTHS>;

 public:
  using Beat = Coeffs<Ring, LANES>;
  static constexpr int RANDOM_BITS = Converter::RANDOM_BITS;

  void connect(Stream<DecodeCommand>& commands, SharedFifo<Boolean<Word>>& in,
               SharedFifo<Arithmetic<Routed<Beat>>>& out, Stream<bool>& unreduced,
               Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_DATAFLOW;
    run(copier, commands, copies[0], copies[1]);
    run(cutters[0], copies[0], in[Domain<0>{}], cut[Domain<0>{}]);
    run(cutters[1], copies[1], in[Domain<1>{}], cut[Domain<1>{}]);
    run(converter, cut, out, unreduced, masks);
  }

 private:
  Broadcast copier;
  Vec<Cutter<LANES, WIDTHS, Ring::N / LANES>, FIRST_ORDER> cutters;
  Converter converter;

  Vec<Mailbox<DecodeCommand>, FIRST_ORDER> copies;
  SharedFifo<Boolean<CutBeat<LANES, WIDTHS>>> cut;
};

}  // namespace gadget
}  // namespace kemforge
