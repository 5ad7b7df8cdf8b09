// A node's cores and the extensions of each. Accelerator cores are numbered after the others.
#pragma once

#include <vector>

#include "components/base/params.h"
#include "isa/extensions.h"

namespace farside {

struct CoreSet : Params {
  enum class Migration : std::uint8_t { off, affinity, fast };
  static constexpr CoreId most = 64;
  static constexpr Text if_migrating = "migration.mode=affinity|fast";
  static constexpr Text if_fast = "migration.mode=fast";

  CoreId ordinary = static_cast<CoreId>(
      count("node.cores", "1", {1, most}, "Cores in each node, besides any accelerator cores"));
  Migration migration = choice<Migration>(
      "migration.mode", {"off", "affinity", "fast"},
      "How a thread reaches an accelerator core: by sched_setaffinity, or by the firmware");
  CoreId accelerators = static_cast<CoreId>(
      count("migration.cores", "1", {1, most - 1}, "Accelerator cores in each node", if_migrating));
  std::string ordinary_isa =
      text("core.isa", "rv64gcv_xbgas", "The ISA of the node.cores, or a list with one for each");
  std::string accelerator_isa =
      text("migration.isa", "rv64gcv_xbgas",
           "The ISA of the accelerator cores, or a list with one for each", if_migrating);
  std::uint64_t vector_bits =
      count("vector.vlen", "128", {128, 4096, true}, "Bits in a vector register");
  std::vector<isa::Extensions> isas = read_isas();  // One for each core that is built.

  CoreId all() const { return static_cast<CoreId>(isas.size()); }
  // The cores from here on are hidden from the scheduler.
  CoreId visible() const { return migration == Migration::fast ? ordinary : all(); }
  // What a thread can use wherever it starts, and so what the kernel advertises.
  isa::Extensions usable() const;

 private:
  // Throws InputError.
  std::vector<isa::Extensions> read_isas() const;
};

}  // namespace farside
