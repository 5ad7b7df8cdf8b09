#pragma once

#include <nlohmann/json.hpp>

namespace farside {

using Json = nlohmann::ordered_json;

// Guests and paths may supply bytes that are not UTF-8.
inline std::string dump(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace farside
