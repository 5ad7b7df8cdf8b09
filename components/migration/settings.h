#pragma once

#include "components/base/core_set.h"
#include "components/migration/policy.h"
#include "components/xbgas/dialect.h"

namespace farside::migration {

struct Settings : Params {
  CoreSet cores = nested<CoreSet>();
  isa::xbgas::Dialect dialect = nested<DialectChoice>().value;
  std::uint64_t fifo =
      count("migration.fifo", "5", {1, 1024},
            "Threads that the firmware holds for one accelerator core, the running one included",
            CoreSet::if_fast);
  std::string_view policy = PolicyKind::names()[choice<std::size_t>(
      "migration.policy", PolicyKind::names(), "Chooses among the accelerator cores that will do",
      CoreSet::if_fast)];
  Picoseconds time_slice =
      time("migration.time_slice", "750us", {1'000'000, 1'000'000'000'000},
           "Before a thread must leave an accelerator core to a waiting one (an assumption)",
           CoreSet::if_fast);
};

}  // namespace farside::migration
