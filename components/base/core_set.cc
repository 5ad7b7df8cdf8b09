#include "components/base/core_set.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "components/base/text.h"

namespace farside {
namespace {

using isa::Extensions;

std::vector<Extensions> read_list(const std::string& key, std::string list, CoreId cores,
                                  std::string_view count_key) {
  std::vector<Extensions> isas;
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  for (std::string word; words >> word;) {
    const std::optional<Extensions> parsed = isa::parse_isa(word);
    if (!parsed) {
      throw InputError(
          key, ": '", word, "' is not an ISA that a core can have; write rv64i or ",
          "rv64g, any of m, a, f, d, c and v, and perhaps _xbgas, such as rv64gc_xbgas");
    }
    isas.push_back(*parsed);
  }
  if (isas.size() == 1) isas.resize(cores, Extensions{isas.front()});
  if (isas.size() != cores) {
    throw InputError(key, " lists ", isas.size(), " ISAs, but ", count_key, " is ", cores,
                     "; give one for all the cores, or one for each");
  }
  return isas;
}

}  // namespace

std::vector<Extensions> CoreSet::read_isas() const {
  std::vector<Extensions> list = read_list("core.isa", ordinary_isa, ordinary, "node.cores");
  const std::vector<Extensions> more =
      read_list("migration.isa", accelerator_isa, accelerators, "migration.cores");
  if (migration == Migration::off) return list;
  if (ordinary + accelerators > most) {
    throw InputError("node.cores and migration.cores add up to ", ordinary + accelerators,
                     ", but a node has at most ", most, " cores");
  }
  if (migration == Migration::fast && std::ranges::count(list, list.front()) != ordinary) {
    throw InputError("core.isa: under migration.mode=fast the scheduler's cores share one ISA; ",
                     "list the cores that differ in migration.isa");
  }
  list.insert(list.end(), more.begin(), more.end());
  return list;
}

Extensions CoreSet::usable() const {
  return migration == Migration::fast
             ? std::reduce(isas.begin(), isas.end(), Extensions{0}, std::bit_or{})
             : std::reduce(isas.begin(), isas.end(), ~Extensions{0}, std::bit_and{});
}

}  // namespace farside
