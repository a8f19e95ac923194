#pragma once

#include "codec/compress.hpp"
#include "route/field_reader.hpp"
#include "route/switch.hpp"

namespace kemforge {

// In a masked core, the top bits of a command's ways give the polynomial's role.
constexpr Ways IS_SECRET = 0x80;
constexpr Ways IS_FACTOR = 0x40;

struct DecodeCommand {
  Width width;
  bool checks;   // Notes any field that is not below Q: the modulus check of FIPS 203, 7.2.
  bool reports;  // Afterwards, sends and forgets what has been noted.
  Ways ways;
};

// Decompress_d(ByteDecode_d(bytes)) (FIPS 203, Algorithm 6): a polynomial in [0, Q) for each
// command. Fields of Ring::BITS are reduced instead. A beat a cycle, or a word a cycle if slower.
template <class Ring, int LANES, Widths WIDTHS>
class Decoder {
  static_assert(widest(WIDTHS) == Ring::BITS, "whole coefficients are the widest fields");

 public:
  using Beat = Coeffs<Ring, LANES>;

  void step(Stream<DecodeCommand>& commands, Stream<Word>& in, Stream<Routed<Beat>>& out,
            Stream<bool>& unreduced) {
    KEMFORGE_PIPELINE;
    reader_.advance(commands, in, [&](Beat beat, DecodeCommand command, bool last) {
      const bool too_large = decode(beat, command);
      out.write({beat, command.ways});
      noted_ |= command.checks && too_large;
      if (command.reports && last) {
        unreduced.write(noted_);
        noted_ = false;
      }
    });
  }

  // Turns fields into coefficients, and says whether any was not below Q.
  static bool decode(Beat& beat, DecodeCommand command) {
    bool too_large = false;
    for (Coeff<Ring>& field : beat) {
      too_large |= field >= +Ring::Q;
      field =
          Rounding::applies(command.width) ? Rounding::decompress(field) : reduce_once<Ring>(field);
    }
    return too_large;
  }

 private:
  using Rounding = Compression<Ring, WIDTHS>;

  CommandedReader<DecodeCommand, LANES, WIDTHS, Ring::N / LANES> reader_;
  bool noted_ = false;
};

}  // namespace kemforge
