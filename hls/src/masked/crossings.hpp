// Where a stream passes between the two domains and the gadgets. Each domain names its own end
// while it is connected; the gadgets are connected afterwards.
#pragma once

#include "gadget/shares.hpp"
#include "protect/tee.hpp"
#include "route/tie_off.hpp"

namespace kemforge {
namespace masked {

using gadget::Arithmetic;
using gadget::Boolean;
using gadget::Domain;
using gadget::SharedFifo;

constexpr int DOMAINS = gadget::FIRST_ORDER;

// A secret, in either direction.
template <class Secret>
class Crossing {
  using Share = typename Secret::Share;

 public:
  template <int INDEX>
  void give(Domain<INDEX> domain, Stream<Share>& from) {
    run(forwards[INDEX], from, fifo[domain]);
  }
  template <int INDEX>
  void take(Domain<INDEX> domain, Stream<Share>& to) {
    run(forwards[INDEX], fifo[domain], to);
  }

  SharedFifo<Secret> fifo;

 private:
  Vec<Forward<Share>, DOMAINS> forwards;
};

// Public values that both domains give, such as commands. The first domain's are used.
template <class T>
class FromBoth {
 public:
  void give(Domain<0> /*domain*/, Stream<T>& from) { stream_ = &from; }
  void give(Domain<1> /*domain*/, Stream<T>& from) { run(discard, from); }

  Stream<T>& stream() { return *stream_; }

 private:
  Stream<T>* stream_ = nullptr;
  Discard<T> discard;
};

// Public values that both domains take.
template <class T>
class ToBoth {
 public:
  template <int INDEX>
  void take(Domain<INDEX> /*domain*/, Stream<T>& to) {
    streams_[INDEX] = &to;
  }

  template <class... Others>
  void connect(Stream<T>& from, Others&... others) {
    KEMFORGE_DATAFLOW;
    run(tee, from, *streams_[0], *streams_[1], others...);
  }

 private:
  Vec<Stream<T>*, DOMAINS> streams_{};
  protect::Tee<T> tee;
};

}  // namespace masked
}  // namespace kemforge
