// The Arty A7 around a Verilated top: its serial port on a file descriptor, its buttons on standard
// input, its LEDs on standard output. Arguments: the descriptor, the host's clocks for a bit,
// and the cycles for which the core may work in silence.
// Lint against: kemforge_arty_a7
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>

#include "Vtop.h"
#include "verilated.h"

namespace {

constexpr int CYCLES_BETWEEN_LOOKS = 256;
// After so much silence, with no response owed, only the host can make anything happen.
constexpr long QUIET_CYCLES_BEFORE_SLEEP = 20000;
constexpr int STOP_BIT = 9;

// Finds the ends of the frames on one wire.
class FrameEnds {
 public:
  bool at(char byte) { return std::exchange(in_frame_, byte != '\xC0') && !in_frame_; }

 private:
  bool in_frame_ = false;
};

// The USB adapter's end of both wires.
class Adapter {
 public:
  Adapter(int descriptor, double clocks_per_bit)
      : descriptor_(descriptor), clocks_per_bit_(clocks_per_bit) {
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
  }

  bool transmit() {
    if (to_board_.empty()) return true;
    const unsigned bits = 1U << STOP_BIT | static_cast<unsigned char>(to_board_[0]) << 1;
    const bool level = (bits >> static_cast<int>(sending_ / clocks_per_bit_) & 1) != 0;
    if (++sending_ >= (STOP_BIT + 1) * clocks_per_bit_) {
      sending_ -= (STOP_BIT + 1) * clocks_per_bit_;
      if (requests_.at(to_board_[0])) ++owed_;
      to_board_.erase(0, 1);
    }
    return level;
  }

  void receive(bool level) {
    if (bits_received_ == 0 && receiving_ == 0 && level) return;
    if (++receiving_ < (bits_received_ + 0.5) * clocks_per_bit_) return;
    byte_ = byte_ >> 1 | static_cast<unsigned>(level) << STOP_BIT;
    if (++bits_received_ <= STOP_BIT) return;
    if (level) to_host_.push_back(static_cast<char>(byte_ >> 1));
    if (responses_.at(static_cast<char>(byte_ >> 1))) owed_ = std::max(owed_ - 1, 0);
    bits_received_ = receiving_ = 0;
  }

  void talk_to_host() {
    char bytes[512];
    const ssize_t got =
        to_board_.size() < sizeof bytes ? read(descriptor_, bytes, sizeof bytes) : 0;
    if (got > 0) to_board_.append(bytes, got);
    const ssize_t put = to_host_.empty() ? 0 : write(descriptor_, to_host_.data(), to_host_.size());
    if (put > 0) to_host_.erase(0, put);
  }

  bool busy() const { return !to_board_.empty() || receiving_ != 0; }

  bool is_owed_a_response() const { return owed_ > 0; }
  void forgive() { owed_ = 0; }

  pollfd awaited() const {
    const short events = to_host_.empty() ? POLLIN : POLLIN | POLLOUT;
    return {.fd = descriptor_, .events = events};
  }

 private:
  int descriptor_;
  double clocks_per_bit_;
  std::string to_board_, to_host_;
  double sending_ = 0;
  int receiving_ = 0, bits_received_ = 0;
  unsigned byte_ = 0;
  FrameEnds requests_, responses_;
  int owed_ = 0;
};

class Board {
 public:
  Board(VerilatedContext& context, Adapter adapter, long silent_cycles)
      : top_(&context, ""), adapter_(std::move(adapter)), silent_cycles_(silent_cycles) {}

  void run() {
    press("");
    for (;;) {
      advance();
      if (top_.led != shown_leds_) std::cout << "leds " << std::bitset<4>(top_.led) << std::endl;
      shown_leds_ = top_.led;
      adapter_.talk_to_host();
      if (quiet_cycles_ > silent_cycles_) adapter_.forgive();
      const bool sleeps = !adapter_.busy() && !adapter_.is_owed_a_response() &&
                          quiet_cycles_ > QUIET_CYCLES_BEFORE_SLEEP;
      pollfd sources[] = {{.fd = STDIN_FILENO, .events = POLLIN}, adapter_.awaited()};
      poll(sources, 2, sleeps ? -1 : 0);
      if (sources[0].revents != 0 && !obey()) return;
    }
  }

 private:
  // False at the end of the input.
  bool obey() {
    std::string line;
    if (!std::getline(std::cin, line)) return false;
    if (line == "cycles") {
      std::cout << "cycles " << last_busy_cycle_ << std::endl;
    } else if (line == "zeroize" || line == "reset") {
      press(line);
      std::cout << "pressed " << line << std::endl;
    } else {
      std::cout << "type zeroize, reset or cycles" << std::endl;
    }
    return true;
  }

  void press(std::string_view button) {
    top_.btn0 = button == "zeroize";
    top_.ck_rst = button != "reset";
    advance();
    top_.btn0 = 0;
    top_.ck_rst = 1;
    if (button == "reset") adapter_.forgive();
    quiet_cycles_ = 0;
  }

  void advance() {
    for (int i = 0; i < CYCLES_BETWEEN_LOOKS; ++i) {
      top_.uart_txd_in = adapter_.transmit();
      top_.CLK100MHZ = 0;
      top_.eval();
      top_.CLK100MHZ = 1;
      top_.eval();
      adapter_.receive(top_.uart_rxd_out != 0);
      ++cycle_;
      quiet_cycles_ = adapter_.busy() ? 0 : quiet_cycles_ + 1;
    }
    last_busy_cycle_ = cycle_ - quiet_cycles_;
  }

  Vtop top_;
  Adapter adapter_;
  long silent_cycles_;
  long cycle_ = 0, quiet_cycles_ = 0, last_busy_cycle_ = 0;
  int shown_leds_ = -1;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  std::setvbuf(stdin, nullptr, _IONBF, 0);  // So that poll sees every line that is still unread.
  VerilatedContext context;
  context.threads(1);
  context.randReset(2);
  context.randSeed(1);
  Board(context, Adapter(std::stoi(argv[1]), std::stod(argv[2])), std::stol(argv[3])).run();
}
