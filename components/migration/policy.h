// Which accelerator core a thread goes to. A policy is one file under policies/ that ends with a
// PolicyKind, and each node has its own instance.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "components/base/units.h"
#include "isa/extensions.h"

namespace farside::migration {

class Policy {
 public:
  struct Candidate {
    CoreId core;
    isa::Extensions extensions;
    std::size_t threads;  // Running there, or waiting to.
  };

  struct Request {
    CoreId home;
    isa::Extensions needs;
    // Every core that has what is needed, in order of number. There is at least one.
    std::span<const Candidate> candidates;
  };

  virtual ~Policy() = default;

  // Returns one of the candidates.
  virtual const Candidate& choose(const Request& request) = 0;
};

// Defining one adds a choice to `migration.policy`.
class PolicyKind {
 public:
  using Maker = std::unique_ptr<Policy> (*)();

  // The name points at a string literal.
  PolicyKind(std::string_view name, Maker maker) noexcept;

  template <class Concrete>
  static std::unique_ptr<Policy> maker() {
    return std::make_unique<Concrete>();
  }

  // The default, then the others in alphabetical order.
  static std::vector<std::string_view> names();
  static std::unique_ptr<Policy> make(std::string_view name);
};

}  // namespace farside::migration
