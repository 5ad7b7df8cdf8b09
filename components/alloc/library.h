// A policy written in C against workloads/include/farside_alloc.h: its handlers, and the services
// that it may call.
#pragma once

#include <map>
#include <set>

#include "components/alloc/library_hart.h"
#include "components/alloc/telemetry.h"
#include "components/alloc/zeroer.h"
#include "components/base/wiring.h"

namespace farside::alloc {

// The file of a bundled library, or else the one that `library` names. Throws InputError.
std::string locate_library(const std::string& library);

class Library final : public Policy, private LibraryHart::Services {
 public:
  struct Surroundings {
    const Settings& settings;
    const Layout& layout;
    NodeContext node;
    PhysicalMemory& memory;
    Telemetry& telemetry;
    Zeroer& zeroer;
    const Origin& origin;  // Of the call in progress.
    EngineStats& stats;
  };

  // Throws InputError.
  Library(AllocationEngine::Image image, const Surroundings& surroundings);

  void install(Work& work) override;
  sv39::Entry translate(std::uint64_t page, Work& work) override;
  sv39::Entry allocate(std::uint64_t page, sv39::Entry permissions, Work& work) override;
  void free(std::uint64_t first, std::uint64_t end, Work& work) override;
  std::int64_t ioctl(std::uint64_t command, std::uint64_t value, Work& work) override;
  bool has_background() const override { return handlers_.background != 0; }
  bool background(Work& work) override;
  Misconduct blame(std::string what) const override { return hart_.blame(std::move(what)); }
  std::vector<std::string> unread_parameters() const override;

 private:
  struct Handlers {
    Address translate, allocate, free, ioctl, background;
  };

  std::uint64_t serve(std::uint64_t service, std::uint64_t first, std::uint64_t second) override;
  std::uint64_t parameter(const std::string& name, std::uint64_t fallback);
  // A handler that works on this many pages or frames may run for longer.
  std::uint64_t limit(std::uint64_t pages = 0) const { return with_.settings.limit + 4096 * pages; }

  Surroundings with_;
  LibraryHart hart_;
  Handlers handlers_{};
  std::map<std::string, std::uint64_t> parameters_;
  std::set<std::string> read_;
};

}  // namespace farside::alloc
