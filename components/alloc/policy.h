// Whatever decides where pages go: a library, or the fixed circuit. Each call acts at once and adds
// its time to a Work. Pages are page numbers, and an entry is a frame and its permissions in Sv39's
// format, or zero for none.
#pragma once

#include <string>

#include "components/alloc/work.h"
#include "components/base/sv39.h"

namespace farside::alloc {

// The ioctl that starts a library, which a program may not issue.
inline constexpr std::uint64_t install_command = 0;

// What any call throws if the policy has broken a rule.
struct Misconduct {
  std::string what;  // Completes "allocation library 'name' ...".
  Address pc = 0;
  std::string function;
};

class Policy {
 public:
  virtual ~Policy() = default;

  virtual void install(Work& /*work*/) {}
  virtual sv39::Entry translate(std::uint64_t page, Work& work) = 0;
  virtual sv39::Entry allocate(std::uint64_t page, sv39::Entry permissions, Work& work) = 0;
  virtual void free(std::uint64_t first, std::uint64_t end, Work& work) = 0;
  virtual std::int64_t ioctl(std::uint64_t command, std::uint64_t value, Work& work) = 0;
  virtual bool has_background() const { return false; }
  // One piece of background work. Returns whether there is more.
  virtual bool background(Work& /*work*/) { return false; }
  // Those of `alloc.parameters` that it has not asked for.
  virtual std::vector<std::string> unread_parameters() const { return {}; }
  // Says that what a handler has just returned is wrong.
  virtual Misconduct blame(std::string what) const { return {std::move(what)}; }
};

}  // namespace farside::alloc
