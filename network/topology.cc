#include "network/topology.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "components/base/text.h"

namespace farside {
namespace {

constexpr std::string_view default_kind = "mesh";

std::map<std::string_view, const TopologyKind*>& kinds() {
  static std::map<std::string_view, const TopologyKind*> registered;
  return registered;
}

// With x for the multiplication sign, and no spaces but those that keep two numbers apart.
std::string plain(std::string shape) {
  constexpr std::string_view times = "\u00d7";
  for (std::size_t at = 0; (at = shape.find(times)) != std::string::npos;) {
    shape.replace(at, times.size(), "x");
  }
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string joined;
  std::istringstream words(shape);
  for (std::string word; words >> word; joined += word) {
    if (!joined.empty() && is_digit(joined.back()) && is_digit(word.front())) joined += ' ';
  }
  return joined;
}

}  // namespace

TopologyKind::TopologyKind(std::string_view name, std::string_view notation, Maker maker) noexcept
    : notation_(notation), maker_(maker) {
  kinds().emplace(name, this);
}

std::vector<std::string_view> TopologyKind::names() {
  std::vector<std::string_view> names{default_kind};
  for (const auto& entry : kinds()) {
    if (entry.first != default_kind) names.push_back(entry.first);
  }
  return names;
}

std::unique_ptr<Topology> TopologyKind::make(std::string_view name, NodeId nodes,
                                             const std::string& shape) {
  const TopologyKind& kind = *kinds().at(name);
  if (std::unique_ptr<Topology> made = kind.maker_(nodes, plain(shape))) return made;
  throw InputError("network.shape: '", shape, "' is not a ", name, " with room for ", nodes,
                   " nodes and at most ", max_router_ports, " router ports; write ", kind.notation_,
                   ", such as ", kind.maker_(nodes, "")->shape());
}

std::vector<std::uint32_t> parse_sizes(std::string_view text, char separator) {
  std::vector<std::uint32_t> sizes;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data();; ++next) {
    std::uint32_t size = 0;
    next = std::from_chars(next, end, size).ptr;
    if (size == 0 || size > max_router_ports) return {};
    sizes.push_back(size);
    if (next == end) return sizes;
    if (std::tolower(static_cast<unsigned char>(*next)) != separator) return {};
  }
}

std::string join_sizes(const std::vector<std::uint32_t>& sizes, char separator) {
  std::string text;
  for (const std::uint32_t size : sizes) {
    if (!text.empty()) text += separator;
    text += std::to_string(size);
  }
  return text;
}

std::uint64_t product_of(const std::vector<std::uint32_t>& sizes) {
  std::uint64_t product = 1;
  for (const std::uint32_t size : sizes) product = std::min(product * size, max_router_ports + 1);
  return product;
}

}  // namespace farside
