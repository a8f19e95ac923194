// Evaluates the cells of a circuit. The layouts, and each operation's operands, are cells.py's.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "lanes.hpp"
#include "meter.hpp"

namespace lockstep {

enum class Op : std::int32_t {
  INPUT,
  AND,
  OR,
  XOR,
  MUX,
  ADD,
  SUBTRACT,
  MULTIPLY,
  EQUAL,
  UNEQUAL,
  TABLE,
  READ,
  WRITE,
  REGISTER
};

struct Cell {
  Op op;
  std::int32_t width;
  std::int32_t out;       // Its first net. The others follow.
  std::int32_t operands;  // Where its input nets are listed.
  std::int32_t size;      // Of an operand whose width differs, or of an address.
  std::int32_t depth;     // The words of a memory or a table.
  std::int32_t content;   // A memory's first net, or where a table's entries start.
  std::int32_t readers;   // Where the cells that depend on it are listed, up to the next cell's.
};

// Cells lie in three phases, each of which starts a word of `stale`: logic, what the clock
// triggers, and the registers that follow the ports of memories for the meter.
struct Circuit {
  const Cell* cells;
  const std::int32_t* operands;
  const std::int32_t* readers;
  const std::uint8_t* tables;
  std::int64_t clocked_word;
  std::int64_t watching_word;
  std::int64_t end_word;
  Lanes* nets;
  std::uint64_t* stale;  // A bit for each cell: whether an input has changed since it last ran.
};

class Evaluator {
 public:
  Evaluator(const Circuit& circuit, Meter* meter) : c_(circuit), meter_(meter) {}

  // A cell may feed an earlier one, where only different bits of a word depend on each other.
  void settle() {
    for (bool again = true; std::exchange(again, false);) {
      for (std::int64_t word = 0; word < c_.clocked_word; ++word) {
        for (std::uint64_t& stale = c_.stale[word]; stale != 0; again = true) {
          const Cell& cell = c_.cells[64 * word + std::countr_zero(stale)];
          stale &= stale - 1;
          evaluate(cell);
        }
      }
    }
  }

  // A register comes before those that feed it, so one pass is a simultaneous update.
  void tick() {
    trigger(c_.clocked_word, c_.watching_word);
    settle();
    trigger(c_.watching_word, c_.end_word);
  }

  // `value(i)` is bit i of the cell's output.
  template <typename Value>
  void drive(const Cell& cell, Value value) {
    Lanes changed{};
    Lanes* const out = c_.nets + cell.out;
    for (int i = 0, width = cell.width; i < width; ++i) {
      const Lanes bit = value(i);
      changed |= bit ^ out[i];
      out[i] = bit;
    }
    if (any(changed)) wake_readers(cell);
  }

 private:
  struct Operand {
    const Lanes* nets;
    const std::int32_t* list;

    Lanes operator()(int i) const { return nets[list[i]]; }
    Operand after(int bits) const { return {nets, list + bits}; }
  };

  Operand operands(const Cell& cell) const { return {c_.nets, c_.operands + cell.operands}; }

  void wake_readers(const Cell& cell) {
    for (std::int32_t i = cell.readers, end = (&cell + 1)->readers; i < end; ++i) {
      const auto reader = static_cast<std::uint32_t>(c_.readers[i]);
      c_.stale[reader / 64] |= std::uint64_t{1} << reader % 64;
    }
  }

  void evaluate(const Cell& cell) {
    const Operand a = operands(cell);
    const Operand b = a.after(cell.width);
    switch (cell.op) {
      case Op::AND: return drive(cell, [=](int i) { return a(i) & b(i); });
      case Op::OR: return drive(cell, [=](int i) { return a(i) | b(i); });
      case Op::XOR: return drive(cell, [=](int i) { return a(i) ^ b(i); });
      case Op::MUX: return select(cell, b(cell.width), a, b);
      case Op::ADD: return add(cell, a, b, Lanes{});
      case Op::SUBTRACT: return add(cell, a, b, ~Lanes{});
      case Op::MULTIPLY: return multiply(cell, a, b);
      case Op::EQUAL: return drive(cell, [&](int) { return ~differs(a, cell.size); });
      case Op::UNEQUAL: return drive(cell, [&](int) { return differs(a, cell.size); });
      case Op::TABLE: return look_up(cell, a);
      case Op::READ: return read(cell, a);
      default: return;
    }
  }

  void select(const Cell& cell, Lanes which, Operand low, Operand high) {
    if (!any(which) || all(which)) return drive(cell, which[0] != 0 ? high : low);
    drive(cell, [=](int i) { return choose(which, low(i), high(i)); });
  }

  void add(const Cell& cell, Operand a, Operand b, Lanes negate) {
    drive(cell, [=, carry = negate](int i) mutable {
      Lanes sum = a(i);
      carry = add_to(sum, b(i) ^ negate, carry);
      return sum;
    });
  }

  // `a` has `depth` bits and zeros after them, and `b` has `size`.
  void multiply(const Cell& cell, Operand a, Operand b) {
    Lanes* const sum = scratch(cell.width + 1);
    for (int row = 0; row < cell.size; ++row) {
      const Lanes factor = b(row);
      const int end = std::min(cell.width, row + cell.depth);
      Lanes carry{};
      for (int i = row; i < end; ++i) carry = add_to(sum[i], a(i - row) & factor, carry);
      sum[end] = carry;
    }
    drive(cell, [=](int i) { return sum[i]; });
  }

  static Lanes differs(Operand a, int bits) {
    Lanes different{};
    for (int i = 0; i < bits; ++i) different |= a(i) ^ a(bits + i);
    return different;
  }

  // An entry holds four words' worth of one output bit: a function of the two low address bits.
  void look_up(const Cell& cell, Operand address) {
    const int entries = 1 << (cell.size - 2);
    const std::uint8_t* const table = c_.tables + cell.content;
    const int word = common_value(address, cell.size);
    if (word >= 0) {
      return drive(cell, [=](int i) {
        return everywhere((table[i * entries + word / 4] >> word % 4 & 1) != 0);
      });
    }
    const Lanes of_bit_0[4] = {Lanes{}, ~address(0), address(0), ~Lanes{}};
    Lanes functions[16];
    for (int f = 0; f < 16; ++f)
      functions[f] = choose(address(1), of_bit_0[f % 4], of_bit_0[f / 4]);
    Lanes* const tree = scratch(entries);
    drive(cell, [&](int i) {
      for (int j = 0; j < entries; ++j) tree[j] = functions[table[i * entries + j]];
      for (int bit = 2, left = entries / 2; left > 0; ++bit, left /= 2) {
        const Lanes which = address(bit);
        for (int j = 0; j < left; ++j) tree[j] = choose(which, tree[2 * j], tree[2 * j + 1]);
      }
      return tree[0];
    });
  }

  void read(const Cell& cell, Operand address) {
    Lanes* const value = scratch(cell.width);
    for_each_word(cell, address, ~Lanes{}, [&](const Lanes* word, Lanes lanes) {
      for (int i = 0; i < cell.width; ++i) value[i] |= word[i] & lanes;
    });
    drive(cell, [=](int i) { return value[i]; });
  }

  void trigger(std::int64_t first_word, std::int64_t end_word) {
    due_.assign(c_.stale + first_word, c_.stale + end_word);
    std::fill(c_.stale + first_word, c_.stale + end_word, 0);
    for (std::int64_t word = first_word; word < end_word; ++word) {
      for (std::uint64_t due = due_[word - first_word]; due != 0; due &= due - 1) {
        const std::size_t number = 64 * word + std::countr_zero(due);
        const Cell& cell = c_.cells[number];
        const int channel = meter_ != nullptr ? meter_->channel_of(number) : -1;
        cell.op == Op::WRITE ? write(cell, channel) : load(cell, channel);
      }
    }
  }

  void load(const Cell& cell, int channel) {
    const Operand control = operands(cell);
    const Operand value = control.after(2);
    const Operand initial = value.after(cell.width);
    const Lanes enable = control(0);
    const Lanes reset = control(1);
    const bool resets = any(reset);
    if (!resets && !any(enable)) return;
    const Lanes* const held = c_.nets + cell.out;
    drive(cell, [&](int i) {
      Lanes next = choose(enable, held[i], value(i));
      if (resets) next = choose(reset, next, initial(i));
      if (channel >= 0) meter_->count(channel, held[i], next);
      return next;
    });
  }

  void write(const Cell& cell, int channel) {
    const Operand address = operands(cell).after(1);
    const Operand value = address.after(cell.size);
    Lanes changed{};
    for_each_word(cell, address, operands(cell)(0), [&](Lanes* word, Lanes lanes) {
      for (int i = 0; i < cell.width; ++i) {
        const Lanes next = choose(lanes, word[i], value(i));
        if (channel >= 0 && !meter_->weighs()) meter_->count(channel, word[i], next);
        changed |= word[i] ^ next;
        word[i] = next;
      }
    });
    if (any(changed)) wake_readers(cell);
  }

  // Visits each word of a memory that any of `lanes` addresses, with the lanes that do.
  template <typename Visit>
  void for_each_word(const Cell& cell, Operand address, Lanes lanes, Visit visit) {
    while (any(lanes)) {
      int part = 0;
      while (lanes[part] == 0) ++part;
      const int first = std::countr_zero(lanes[part]);
      std::int64_t word = 0;
      Lanes alike = lanes;
      for (int i = 0; i < cell.size; ++i) {
        const bool bit = (address.nets[address.list[i]][part] >> first & 1) != 0;
        word |= static_cast<std::int64_t>(bit) << i;
        alike &= ~(address(i) ^ everywhere(bit));
      }
      if (word < cell.depth) visit(c_.nets + cell.content + word * cell.width, alike);
      lanes ^= alike;
    }
  }

  // Negative unless every lane has the same.
  static int common_value(Operand number, int bits) {
    int value = 0;
    Lanes different{};
    for (int i = 0; i < bits; ++i) {
      const bool bit = (number(i)[0] & 1) != 0;
      value |= static_cast<int>(bit) << i;
      different |= number(i) ^ everywhere(bit);
    }
    return any(different) ? -1 : value;
  }

  Lanes* scratch(int zeros) {
    scratch_.assign(zeros, Lanes{});
    return scratch_.data();
  }

  const Circuit c_;
  Meter* const meter_;
  std::vector<Lanes> scratch_;
  std::vector<std::uint64_t> due_;
};

}  // namespace lockstep
