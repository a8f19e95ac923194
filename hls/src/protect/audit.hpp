// Finds noise that was not added, which would leave a ciphertext or a public key open to linear
// algebra (Heinz and Pöppelmann, section 4.3). Each noise polynomial is signed where it is made.
// What the Adder gave, less the product that it took, must have the same signature.
#pragma once

#include "kem/module/algorithms.hpp"
#include "protect/signature.hpp"
#include "protect/tee.hpp"

namespace kemforge {
namespace protect {

// Any one changed beat of a polynomial changes it.
template <class Shape>
struct Signature {
  typename Shape::Beat lanes;

  void add(const typename Shape::Beat& beat) {
    for (int lane = 0; lane < Shape::LANES; ++lane) {
      lanes[lane] = signed_with(lanes[lane], beat[lane]);
    }
  }

  bool differs_from(const Signature& other) const {
    bool differs = false;
    for (int lane = 0; lane < Shape::LANES; ++lane) {
      differs |= lanes[lane] != other.lanes[lane];
    }
    return differs;
  }
};

// Passes polynomials from `in` on, and keeps their signatures.
template <class Shape>
struct Signer {
  using Beat = typename Shape::Beat;

  struct Task {
    Signature<Shape> signature{};
    Counter<Shape::BEATS> position;

    void step(Stream<Beat>& in, Stream<Beat>& out, Stream<Signature<Shape>>& signatures) {
      KEMFORGE_PIPELINE;
      const Beat beat = in.read();
      out.write(beat);
      signature.add(beat);
      if (position.last()) {
        signatures.write(signature);
        signature = {};
      }
      position.advance();
    }
  };

  Task task;
  Fifo<Beat, 0> in;
  Fifo<Signature<Shape>, 16> signatures;  // More polynomials than the FIFO after it can hold.

  void connect(Stream<Beat>& out) {
    KEMFORGE_DATAFLOW;
    run(task, in, out, signatures);
  }
};

// Follows its own copy of the Adder's script, so a changed command shows too.
template <class Shape>
class Auditor {
  using Beat = typename Shape::Beat;
  using Encodable = typename module::Adder<Shape>::Encodable;
  using Signatures = Stream<Signature<Shape>>;

 public:
  void step(Stream<module::Sum>& sums, Stream<Encodable>& in, Stream<Beat>& products,
            Stream<Beat>& inverted, Signatures& noise, Signatures& transformed,
            Stream<Encodable>& out, Stream<bool>& faults) {
    KEMFORGE_PIPELINE;
    if (sum_.active()) {
      const bool encoded = sum_->encoded_to != 0;
      if (encoded) {
        const Encodable sum = in.read();
        const Beat product = sum_->product == module::Sum::NONE
                                 ? Beat{}
                                 : read_from<Beat>(sum_->product, products, inverted);
        const auto subtract = [](auto a, auto b) { return sub_mod<typename Shape::Ring>(a, b); };
        found_.add(registered(each_lane(subtract, sum.fields, product)));
        out.write(sum);
      }
      if (sum_.last()) {
        const bool is_noise = sum_->addend == module::Sum::NOISE;
        if (is_noise || sum_->addend == module::Sum::TRANSFORMED) {
          const Signature<Shape> expected = is_noise ? noise.read() : transformed.read();
          faults.write(encoded && registered(found_).differs_from(expected));
        }
        found_ = {};
      }
    }
    sum_.advance(sums);
  }

 private:
  Current<module::Sum, Shape::BEATS> sum_;
  Signature<Shape> found_{};
};

template <class Shape>
struct Audit {
  using Beat = typename Shape::Beat;
  using Encodable = typename module::Adder<Shape>::Encodable;

  // The Adder takes `products` and `inverted`, and gives `sums`, in place of these three.
  void connect(Stream<Beat>& products_in, Stream<Beat>& inverted_in, Stream<Encodable>& sums_out) {
    KEMFORGE_DATAFLOW;
    script.connect();
    run(product_tee, products_in, products, product_copies);
    run(inverted_tee, inverted_in, inverted, inverted_copies);
    run(auditor, script.commands, sums, product_copies, inverted_copies, noise.signatures,
        transformed.signatures, sums_out, faults);
  }

  module::Commands<Shape, module::Sum, &module::Scripts::adder> script;
  Signer<Shape> noise;
  Signer<Shape> transformed;
  Tee<Beat> product_tee;
  Tee<Beat> inverted_tee;
  Auditor<Shape> auditor;

  Fifo<Beat, 2> products;
  Fifo<Beat, 2> inverted;
  Fifo<Encodable, 2> sums;
  Fifo<Beat, 8> product_copies;
  Fifo<Beat, 8> inverted_copies;
  Fifo<bool, 2> faults;
};

}  // namespace protect
}  // namespace kemforge
