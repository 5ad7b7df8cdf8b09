#pragma once

#include <array>

#include "components/base/stats.h"

namespace farside::migration {

// Why a thread went home. The order is that of MigrationStats::returns.
enum class Cause : std::uint8_t { call, fault, instruction, shootdown, signal, slice };

// One for each accelerator core, under that core's number.
struct MigrationStats : Stats {
  Counter requests{*this, "requests", "threads", "Threads that the firmware sent to this core"};
  Counter hints{*this, "hints", "threads", "Those that asked with a hint, and did not trap"};
  Counter overflows{*this, "overflows", "threads",
                    "Those that found the FIFO full, and waited in the OS"};
  Counter wait_cycles{*this, "wait_cycles", "cycles",
                      "From each request until the thread is ready to run here"};
  std::array<Counter, 6> returns{{
      {*this, "returns_call", "threads", "Threads that went home for a system call or a hint"},
      {*this, "returns_fault", "threads", "For a page fault, or another trap"},
      {*this, "returns_instruction", "threads", "For an instruction that this core lacks"},
      {*this, "returns_shootdown", "threads", "Because a mapping changed"},
      {*this, "returns_signal", "threads", "To take a signal"},
      {*this, "returns_slice", "threads",
       "For a waiting thread, at the end of a time slice or in wrs.nto"},
  }};
};

}  // namespace farside::migration
