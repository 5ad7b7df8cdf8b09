#include "components/sst/describe.h"

#include <mutex>
#include <set>

#include "components/base/text.h"

namespace farside::sst {
namespace {

// ELI holds bare pointers for the life of the process.
const char* lasting(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string> kept;
  const std::scoped_lock lock(mutex);
  return kept.emplace(text).first->c_str();
}

}  // namespace

Config::Values values_of(SST::Params& params) {
  const bool verified = params.enableVerify(false);  // Config refuses unknown keys itself.
  Config::Values values;
  // Of the overloads, only the one whose default is a std::string leaves quotes alone.
  for (const std::string& key : params.getKeys()) {
    values[key] = params.find<std::string>(key, std::string());
  }
  values.erase("<set_name>");  // SST's own, in every shared set.
  params.enableVerify(verified);
  return values;
}

std::vector<SST::ElementInfoParam> document(const Config& config) {
  std::vector<SST::ElementInfoParam> documented;
  for (const auto& [key, parameter] : config.resolved()) {
    documented.push_back({lasting(key),
                          lasting(concat(parameter.meaning, " (", parameter.accepted(), ")")),
                          lasting(parameter.fallback)});
  }
  return documented;
}

std::vector<SST::ElementInfoStatistic> document(const std::vector<Statistic>& statistics) {
  std::vector<SST::ElementInfoStatistic> documented;
  documented.reserve(statistics.size());
  for (const Statistic& statistic : statistics) {
    documented.push_back(
        {lasting(name_of(statistic)), lasting(statistic.meaning), lasting(statistic.measure), 1});
  }
  return documented;
}

std::string name_of(const Statistic& statistic) {
  return concat(statistic.unit, ".", statistic.name);
}

}  // namespace farside::sst
