// The many-core accelerator, as the OS's driver sees it. Most nodes have none.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "components/base/units.h"

namespace farside {

class Accelerator {
 public:
  struct Offload {
    Address entry;  // Every hart calls entry(function, argument).
    Address function;
    std::uint64_t argument;
    std::uint64_t global_pointer;
    Cycle begins;
    std::function<bool()> abandoned;  // Whether the process has ended.
    // Ends the run.
    std::function<void(Address pc, const std::string& cause, std::optional<Address>)> fail;
  };

  virtual ~Accelerator() = default;

  // The harts that run an offloaded function.
  virtual unsigned workers() const = 0;
  virtual bool busy() const = 0;
  // It must not be busy.
  virtual void start(Offload offload) = 0;
  // Calls `listener` once, when the running offload ends.
  virtual void when_done(std::function<void()> listener) = 0;
};

}  // namespace farside
