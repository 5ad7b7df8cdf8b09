// The one way to declare a parameter. A unit lists its parameters as members of a struct:
//
//   struct NlbParams : Params {
//     std::uint64_t entries = count("nlb.entries", "512", {1, 1 << 20}, "Namespaces held");
//   };
//   NlbParams params{{config}};
//
// Building the struct parses and checks each value and records its declaration in the Config.
// `sst-info`, `farside params`, Python's key check and run.json all derive from that record.
//
// A key that only some configurations use ends its declaration with what it needs, such as
// "alloc.mode=fixed|engine", "node.cores>1" or "a=on or b=on". It also needs whatever those keys
// need. A run reports every key that the user set in vain.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "components/base/quantity.h"
#include "components/base/units.h"

namespace farside {

struct Range {
  std::uint64_t least = 0;
  std::uint64_t most = never;
  bool power_of_two = false;
};

// A declaration and the value it resolved to. The views point at string literals.
struct Parameter {
  std::string_view key;
  std::string_view fallback;
  std::string_view meaning;
  std::string_view needs;            // Empty if it always has an effect.
  std::optional<Quantity> quantity;  // Empty for a choice or free text.
  Range range;
  std::vector<std::string_view> choices;
  std::string text;
  std::uint64_t number = 0;  // In the quantity's base unit, or the index of the choice.

  // Such as "size, 1KiB to 1GiB" or "demand | eager".
  std::string accepted() const;
};

class Config {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  Config() = default;
  explicit Config(Values given) : given_(std::move(given)) {}

  // Throws InputError if the given value does not fit the declaration.
  const Parameter& resolve(Parameter declared);
  // Throws InputError, with the nearest key, for a given key that nothing has declared.
  void refuse_unknown_keys() const;
  // The need that keeps a parameter from having any effect, or nothing.
  std::string_view unmet_need(const Parameter& parameter) const;

  const Values& given() const { return given_; }
  const std::map<std::string_view, Parameter>& resolved() const { return resolved_; }

 private:
  Values given_;
  std::map<std::string_view, Parameter> resolved_;
};

// The base of every parameter struct. Its helpers are for member initialisers only.
class Params {
 public:
  Params(Config& config) : config_(&config) {}  // NOLINT(*-explicit-*)

  using Text = std::string_view;

  // The needs that several units share.
  static constexpr Text if_timed = "core.timing=inorder";
  static constexpr Text if_networked = "nodes>1";

  std::uint64_t count(Text key, Text fallback, Range range, Text meaning, Text needs = {}) {
    return number(Quantity::count, key, fallback, range, meaning, needs);
  }
  Cycle cycles(Text key, Text fallback, Range range, Text meaning, Text needs = {}) {
    return number(Quantity::cycles, key, fallback, range, meaning, needs);
  }
  Bytes size(Text key, Text fallback, Range range, Text meaning, Text needs = {}) {
    return number(Quantity::size, key, fallback, range, meaning, needs);
  }
  Picoseconds time(Text key, Text fallback, Range range, Text meaning, Text needs = {}) {
    return number(Quantity::time, key, fallback, range, meaning, needs);
  }
  Clock clock(Text key, Text fallback, Text meaning, Text needs = {}) {
    return Clock{
        number(Quantity::frequency, key, fallback, {1'000'000, 100'000'000'000}, meaning, needs)};
  }
  std::uint64_t bandwidth(Text key, Text fallback, Text meaning, Text needs = {}) {
    return number(Quantity::bandwidth, key, fallback, {1'000'000, 4'000'000'000'000}, meaning,
                  needs);
  }
  // The first choice is the default. `Choice` numbers them in order.
  template <class Choice>
  Choice choice(Text key, std::vector<Text> choices, Text meaning, Text needs = {}) {
    const Text fallback = choices.front();
    return static_cast<Choice>(
        config_->resolve({key, fallback, meaning, needs, {}, {}, std::move(choices), {}}).number);
  }
  // Off by default.
  bool flag(Text key, Text meaning, Text needs = {}) {
    return choice<bool>(key, {"off", "on"}, meaning, needs);
  }
  std::string text(Text key, Text fallback, Text meaning, Text needs = {}) {
    return config_->resolve({key, fallback, meaning, needs, {}, {}, {}, {}}).text;
  }
  // Another struct of parameters. Writing `Group{{config()}}` in an initialiser crashes g++ 12.
  template <class Group>
  Group nested() const {
    return Group{{*config_}};
  }
  Config& config() const { return *config_; }

 private:
  std::uint64_t number(Quantity quantity, Text key, Text fallback, Range range, Text meaning,
                       Text needs) {
    return config_->resolve({key, fallback, meaning, needs, quantity, range, {}, {}}).number;
  }

  Config* config_;
};

}  // namespace farside
