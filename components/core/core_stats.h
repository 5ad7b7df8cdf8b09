#pragma once

#include <array>
#include <cstdint>

#include "components/base/stats.h"

namespace farside {

// Why a cycle issued no instruction. The order is that of CoreStats::stalls.
// clang-format off
enum class Stall : std::uint8_t {
  execute, load_use, branch, fetch, data_miss, miss_slots, store_buffer, tlb, remote, nic_queue,
  fence, vector, os, wait, idle,
};
// clang-format on

// `cycles` is `instructions` plus every `stall_` count.
struct CoreStats : Stats {
  Counter cycles{*this, "cycles", "cycles", "From the start to the node's end"};
  Counter instructions{*this, "instructions", "instructions", "User instructions retired"};
  Counter kernel_instructions{*this, "kernel_instructions", "instructions",
                              "Path lengths and copies that the kernel or firmware charged"};
  Counter branches{*this, "branches", "instructions", "Branches and indirect jumps predicted"};
  Counter mispredictions{*this, "mispredictions", "instructions", "Those predicted wrongly"};
  std::array<Counter, 15> stalls{{
      {*this, "stall_execute", "cycles", "Waiting for a multiply, divide or floating-point result"},
      {*this, "stall_load_use", "cycles", "Waiting for a load that hit the L1"},
      {*this, "stall_branch", "cycles", "Refilling the pipeline after a misprediction"},
      {*this, "stall_fetch", "cycles", "Waiting for an instruction-cache miss"},
      {*this, "stall_data_miss", "cycles", "Waiting for a load or atomic that missed the L1"},
      {*this, "stall_miss_slots", "cycles", "Waiting for a free miss slot"},
      {*this, "stall_store_buffer", "cycles", "Waiting for room in the store buffer"},
      {*this, "stall_tlb", "cycles", "Waiting for the second-level TLB or a page walk"},
      {*this, "stall_remote", "cycles", "Waiting for the result of a remote operation"},
      {*this, "stall_nic_queue", "cycles", "Waiting for room in the NIC"},
      {*this, "stall_fence", "cycles", "Waiting at a fence or release for earlier accesses"},
      {*this, "stall_vector", "cycles", "Waiting for the vector unit, or for its accesses"},
      {*this, "stall_os", "cycles", "In the kernel: system calls, faults, switches, interrupts"},
      {*this, "stall_wait", "cycles", "Asleep in wrs.nto"},
      {*this, "stall_idle", "cycles", "With no thread to run"},
  }};
};

struct FunctionStats : Stats {
  Counters cycles{*this, "cycles", "cycles",
                  "Core cycles in the guest function whose address is the index; 0 is none"};
};

}  // namespace farside
