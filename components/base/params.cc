#include "components/base/params.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <numeric>

#include "components/base/text.h"

namespace farside {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

void resolve_number(Parameter& parameter, Quantity quantity) {
  const Range& range = parameter.range;
  const std::uint64_t number = parse_quantity(quantity, parameter.text);
  if (number < range.least || number > range.most ||
      (range.power_of_two && !std::has_single_bit(number))) {
    throw InputError("'", parameter.text, "' is out of range (", parameter.accepted(), ")");
  }
  parameter.number = number;
  parameter.text = format_quantity(quantity, number);
}

void resolve_choice(Parameter& parameter) {
  std::string word;
  for (const unsigned char letter : parameter.text) {
    if (std::isspace(letter) == 0) word += static_cast<char>(std::tolower(letter));
  }
  if (parameter.fallback == "off") {
    if (word == "true" || word == "yes" || word == "1") word = "on";
    if (word == "false" || word == "no" || word == "0") word = "off";
  }
  const auto found = std::ranges::find(parameter.choices, word);
  if (found == parameter.choices.end()) {
    throw InputError("'", parameter.text, "' is not one of ", parameter.accepted());
  }
  parameter.number = found - parameter.choices.begin();
  parameter.text = word;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

// `test` is such as "=fixed|engine" or ">1".
bool passes(const Parameter& parameter, std::string_view test) {
  if (test.front() == '>') return parameter.number > std::stoull(std::string(test.substr(1)));
  return std::ranges::count(split(test.substr(1), "|"), parameter.text) != 0;
}

}  // namespace

std::string Parameter::accepted() const {
  if (quantity) {
    return concat(
        name_of(*quantity), range.power_of_two ? ", a power of two, " : ", ",
        format_quantity(*quantity, range.least),
        range.most == never ? " or more" : " to " + format_quantity(*quantity, range.most));
  }
  std::string list;
  for (const std::string_view name : choices) list += concat(list.empty() ? "" : " | ", name);
  return list.empty() ? "text" : list;
}

const Parameter& Config::resolve(Parameter declared) {
  const std::string_view key = declared.key;
  if (const auto known = resolved_.find(key); known != resolved_.end()) return known->second;
  const auto given = given_.find(key);
  declared.text = given == given_.end() ? declared.fallback : given->second;
  try {
    if (declared.quantity) {
      resolve_number(declared, *declared.quantity);
    } else if (!declared.choices.empty()) {
      resolve_choice(declared);
    }
  } catch (const InputError& error) {
    throw InputError(std::string(key), ": ", error.what());
  }
  return resolved_.emplace(key, std::move(declared)).first->second;
}

std::string_view Config::unmet_need(const Parameter& parameter) const {
  if (parameter.needs.empty()) return {};
  std::string_view unmet = parameter.needs;
  for (const std::string_view option : split(parameter.needs, " or ")) {
    const std::size_t sign = option.find_first_of("=>");
    const auto other = resolved_.find(option.substr(0, sign));
    if (other == resolved_.end()) return {};  // The part that declares it has been replaced.
    const std::string_view deeper = unmet_need(other->second);
    if (!deeper.empty()) {
      unmet = deeper;
    } else if (passes(other->second, option.substr(sign))) {
      return {};
    }
  }
  return unmet;
}

void Config::refuse_unknown_keys() const {
  for (const auto& entry : given_) {
    const std::string& key = entry.first;
    if (resolved_.contains(key)) continue;
    const auto nearest = std::ranges::min_element(
        resolved_, {}, [&](const auto& known) { return edit_distance(key, known.first); });
    const std::string hint =
        nearest == resolved_.end() ? "" : concat("did you mean '", nearest->first, "'? ");
    throw InputError("unknown key '", key, "'; ", hint, "`farside params` lists every key");
  }
}

}  // namespace farside
