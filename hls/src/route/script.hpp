// A script lists, at compile time, the commands that one task gets for each kind of job.
// A Sequencer plays it from a ROM.
#pragma once

#include <cstdint>

#include "base/rom.hpp"
#include "base/task.hpp"
#include "route/switch.hpp"

namespace kemforge {

constexpr int MAX_JOB_KINDS = 48;
constexpr int MAX_SCRIPT_LINES = 1024;

using JobKind = UInt<bits_for(MAX_JOB_KINDS - 1)>;

template <class CommandType>
struct Script {
  using Command = CommandType;

  struct Entry {
    std::uint16_t first_line;
    bool has_lines;
  };
  struct Line {
    Command command;
    bool continues;
  };

  Entry entries[MAX_JOB_KINDS] = {};
  Line lines[MAX_SCRIPT_LINES] = {};
  int size = 0;

  // All lines of one kind are added before any of the next.
  constexpr void add(int kind, const Command& command) {
    if (entries[kind].has_lines) {
      lines[size - 1].continues = true;
    } else {
      entries[kind] = {static_cast<std::uint16_t>(size), true};
    }
    lines[size++] = {command, false};
  }
};

// For each job, sends the commands of `Part::script()`, one a cycle. KINDS bounds the job's kind.
template <class Part, int KINDS>
struct Sequencer {
  using Command = typename std::remove_reference_t<decltype(Part::script())>::Command;

  struct Entries {
    static constexpr int SIZE = KINDS;
    static constexpr auto at(int kind) { return Part::script().entries[kind]; }
  };
  struct Commands {
    static constexpr int SIZE = Part::script().size > 1 ? Part::script().size : 2;
    static constexpr Command at(int line) { return Part::script().lines[line].command; }
  };
  // Apart from the commands, whose table may be a block RAM with a latency.
  struct Continues {
    static constexpr int SIZE = Commands::SIZE;
    static constexpr bool at(int line) { return Part::script().lines[line].continues; }
  };

  UInt<bits_for(Commands::SIZE - 1)> line = 0;
  bool playing = false;

  void step(Stream<JobKind>& jobs, Stream<Command>& commands) {
    KEMFORGE_PIPELINE;
    if (playing) {
      commands.write(Rom<Commands>::read(line));
      playing = Rom<Continues>::read(line);
      ++line;
    } else {
      const auto entry = Rom<Entries>::read(jobs.read());
      line = entry.first_line;
      playing = entry.has_lines;
    }
  }
};

// A Sequencer with its queue of jobs. Each task of a core works through its own queue, so that
// several jobs are under way at once.
template <class Part, int KINDS>
struct Player {
  static constexpr int QUEUED_JOBS = 8;

  Sequencer<Part, KINDS> sequencer;
  Fifo<JobKind, QUEUED_JOBS> jobs;
  Mailbox<typename Sequencer<Part, KINDS>::Command> commands;

  void connect() {
    KEMFORGE_DATAFLOW;
    run(sequencer, jobs, commands);
  }
};

// One member of the struct of scripts that `Program::scripts()` gives.
template <class Program, class Scripts, class Command, Script<Command> Scripts::* MEMBER>
struct PartOf {
  static constexpr const Script<Command>& script() { return Program::scripts().*MEMBER; }
};

inline void connect_all() {}

template <class Network, class... Others>
void connect_all(Network& first, Others&... others) {
  first.connect();
  connect_all(others...);
}

// Hands each job to every output.
struct Broadcast {
  template <class Job, class... Outputs>
  void step(Stream<Job>& jobs, Outputs&... outputs) {
    KEMFORGE_PIPELINE;
    const Job job = jobs.read();
    const bool written[] = {(outputs.write(job), true)...};
    static_cast<void>(written);
  }
};

}  // namespace kemforge
