#include "components/migration/policy.h"

#include <algorithm>
#include <map>

namespace farside::migration {
namespace {

std::map<std::string_view, PolicyKind::Maker>& makers() {
  static std::map<std::string_view, PolicyKind::Maker> registered;
  return registered;
}

}  // namespace

PolicyKind::PolicyKind(std::string_view name, Maker maker) noexcept {
  makers().emplace(name, maker);
}

std::vector<std::string_view> PolicyKind::names() {
  std::vector<std::string_view> names;
  for (const auto& entry : makers()) names.push_back(entry.first);
  std::ranges::stable_partition(names,
                                [](std::string_view name) { return name == "least_loaded"; });
  return names;
}

std::unique_ptr<Policy> PolicyKind::make(std::string_view name) { return makers().at(name)(); }

}  // namespace farside::migration
