// The text that kemforge.sim.simulator exchanges with a simulator. A packet is the hex of its data
// bytes, and the hex of one tkeep byte for each beat. This is C++14, as cpp_main.cpp is.
#pragma once

#include <cstdint>
#include <cstdio>
#include <istream>
#include <iterator>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace driver {

// Exit codes.
constexpr int DEADLOCK = 10;
constexpr int BROKEN_RULE = 11;

struct Beat {
  std::uint64_t data;
  std::uint8_t keep;
  bool last;

  bool operator==(const Beat& other) const {
    return data == other.data && keep == other.keep && last == other.last;
  }
};

using Packet = std::vector<Beat>;

// The fields of Python's Traffic, and the requests. After a job that ends with the line "more", a
// simulator prints "done", and takes the requests and entropy of another job into the same core.
class Job {
 public:
  explicit Job(std::istream& in) {
    next_line(in) >> requests_alone >> idle_percent >> back_pressure_percent >> seed;
    zeroize_cycles = numbers(next_line(in));
    reset_cycles = numbers(next_line(in));
    entropy = beats(next_line(in).str());
    for (std::string data, keep; in >> data && data != "more" && in >> keep;) {
      Packet packet = beats(data);
      for (std::size_t i = 0; i < packet.size(); ++i) {
        packet[i].keep = std::stoul(keep.substr(2 * i, 2), nullptr, 16);
      }
      packet.back().last = true;
      requests.push_back(packet);
    }
    more = !in.fail();
    next_line(in);
  }

  std::size_t requests_alone = 0;  // So many are answered before the next one is sent.
  unsigned idle_percent = 0;
  unsigned back_pressure_percent = 0;
  unsigned seed = 0;
  std::set<long> zeroize_cycles;
  std::set<long> reset_cycles;
  Packet entropy;
  std::vector<Packet> requests;
  bool more = false;

 private:
  static std::istringstream next_line(std::istream& in) {
    std::string line;
    std::getline(in, line);
    return std::istringstream(line);
  }

  static std::set<long> numbers(std::istringstream line) {
    return {std::istream_iterator<long>(line), std::istream_iterator<long>()};
  }

  static Packet beats(const std::string& hex) {
    Packet packet(hex.size() / 16);
    for (std::size_t i = 0; i < packet.size(); ++i) {
      packet[i].data = __builtin_bswap64(std::stoull(hex.substr(16 * i, 16), nullptr, 16));
    }
    return packet;
  }
};

// `figures` are the other fields of Python's Response.
inline void print_response(const Packet& packet, const std::vector<long>& figures = {}) {
  std::printf("response ");
  for (const Beat& beat : packet) {
    std::printf("%016llx", static_cast<unsigned long long>(__builtin_bswap64(beat.data)));
  }
  std::printf(" ");
  for (const Beat& beat : packet) std::printf("%02x", beat.keep);
  for (const long figure : figures) std::printf(" %ld", figure);
  std::printf("\n");
}

inline Job next_job(std::istream& in) {
  std::puts("done");
  std::fflush(stdout);
  return Job(in);
}

}  // namespace driver
