#include "components/node/report.h"

#include <nlohmann/json.hpp>

#include "components/base/text.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& from) { to = from ? json(*from) : json(); }
  static void from_json(const json& from, std::optional<T>& to) {
    to = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

namespace farside {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, text, is_count, lacks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, cycle, pc, function, address, cause, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostInput, path, use, changed_ns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeReport, id, state, exit_code, was_timed, cycles,
                                   instructions, failure, threads, warnings, stats_rows, functions,
                                   program_sha256, settings, inputs)

Settings settings_of(const Config& config) {
  const auto list = config.given().find("chosen");
  const bool all = list == config.given().end() || list->second == "*";
  const std::string padded = all ? "" : " " + list->second + " ";
  Settings settings;
  for (const auto& [key, parameter] : config.resolved()) {
    const bool is_count =
        parameter.quantity == Quantity::count || parameter.quantity == Quantity::cycles;
    const bool chosen = all ? config.given().contains(key)
                            : padded.find(concat(" ", key, " ")) != std::string::npos;
    const std::string_view lacks = chosen ? config.unmet_need(parameter) : "";
    settings.emplace(key, Setting{parameter.text, is_count, std::string(lacks)});
  }
  settings.erase("chosen");
  return settings;
}

std::vector<std::uint8_t> NodeReport::pack() const { return nlohmann::json::to_msgpack(*this); }

NodeReport NodeReport::unpack(const std::vector<std::uint8_t>& bytes) {
  return nlohmann::json::from_msgpack(bytes);
}

}  // namespace farside
