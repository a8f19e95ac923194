// The other protections inside a masked core. Decryption is linear up to its decoding, so each
// domain has a Decryptor for its own share, with orders and twists of its own.
#pragma once

#include <type_traits>

#include "gadget/declassify.hpp"
#include "masked/module/domain.hpp"
#include "masked/supplied.hpp"
#include "protect/guard.hpp"

namespace kemforge {
namespace masked {
namespace module {

// Gives each domain's Decryptor seeds that no other gets.
template <class Protections, bool = Protections::DRAWS_MASKS>
struct DecryptorSeeds {
  struct Alternator {
    static constexpr int RANDOM_BITS = WORD_BITS;
    bool to_second = false;

    void step(Stream<Word>& first, Stream<Word>& second, Stream<Word>& masks) {
      KEMFORGE_PIPELINE;
      write_to(to_second ? 2 : 1, masks.read(), first, second);
      to_second = !to_second;
    }
  };

  Supplied<Protections, Alternator, DECRYPTOR_SEEDS, 4> alternator;
  Forward<Seed> forward;
  Fifo<Seed, 0> seeds;
  Vec<Stream<Word>*, DOMAINS> ends{};

  void connect() {
    KEMFORGE_DATAFLOW;
    run(forward, seeds, alternator.seeds);
    alternator.run_on(*ends[0], *ends[1]);
  }
};

template <class Protections>
struct DecryptorSeeds<Protections, false> {
  Discard<Seed> no_generator;
  Fifo<Seed, 0> seeds;
  Vec<Stream<Word>*, DOMAINS> ends{};

  void connect() {
    KEMFORGE_DATAFLOW;
    run(no_generator, seeds);
  }
};

// The outcomes of one of a domain's checks, on their way to the alarm.
struct Findings {
  struct FindingPublisher : gadget::Gadget {
    void step(Stream<bool>& in, Stream<bool>& out) {
      KEMFORGE_PIPELINE;
      const auto failed = gadget::known<gadget::SecretBits<1>>(in.read());
      out.write(declassify(failed, gadget::Because::IT_TELLS_OF_A_FAULT, true) != 0);
    }
  };

  FindingPublisher publisher;
  Fifo<bool, 2> faults;

  void connect(Stream<bool>& in) {
    KEMFORGE_DATAFLOW;
    run(publisher, in, faults);
  }
};

template <class Protections, class Shape>
struct ProtectedLinks : Links<Shape> {
  DecryptorSeeds<Protections> decryptor_seeds;
  Vec<Findings, DOMAINS> decryptions;
  Vec<Findings, DOMAINS> audits;
};

template <int INDEX, class Protections, class Shape, class Inner>
class DecryptingGuard : public Guard<INDEX, Shape, ProtectedLinks<Protections, Shape>, Inner> {
  using Base = Guard<INDEX, Shape, ProtectedLinks<Protections, Shape>, Inner>;

  // Stands in for the front end, from which the Decryptor's Guard expects its seeds.
  struct SeedEnd {
    Stream<Word>*& end;
    void connect(Stream<Word>& seeds) { end = &seeds; }
  };

 public:
  template <class FrontEnd>
  void open(FrontEnd& front_end, ProtectedLinks<Protections, Shape>& shared, JobStreams& front) {
    KEMFORGE_DATAFLOW;
    Base::open(front_end, shared, front);
    SeedEnd seed_end{shared.decryptor_seeds.ends[INDEX]};
    Inner::open(seed_end);
    report(shared, std::integral_constant<bool, Protections::CRT>{});
  }

 private:
  static void report(ProtectedLinks<Protections, Shape>& /*shared*/, std::false_type /*crt*/) {}
  void report(ProtectedLinks<Protections, Shape>& shared, std::true_type /*crt*/) {
    shared.decryptions[INDEX].connect(this->faults);
    shared.audits[INDEX].connect(this->audit.faults);
  }
};

template <int INDEX, class Protections, class Shape>
using DomainGuard = std::conditional_t<
    Shape::HAS_DECRYPTOR,
    DecryptingGuard<INDEX, Protections, Shape,
                    std::conditional_t<Protections::CRT, protect::AuditGuard<Protections, Shape>,
                                       protect::DecryptionGuard<Protections, Shape>>>,
    Guard<INDEX, Shape, ProtectedLinks<Protections, Shape>, Unguarded>>;

}  // namespace module
}  // namespace masked
}  // namespace kemforge
