#include "components/sst/sst_options.h"

#include "components/sst/sst.h"

#include <sst/core/configBase.h>

#include <algorithm>
#include <array>

#include "components/base/text.h"

namespace farside::sst {

// SST::Simulation::config. Its own class needs headers that are not installed.
extern SST::ConfigBase sst_options asm("_ZN3SST10Simulation6configE");

namespace {

struct OptionList : SST::ConfigBase {
  using ConfigBase::options;
};

template <class Value>
Value sst_option(std::string_view name) {
  const auto found = std::ranges::find_if(sst_options.*&OptionList::options, [&](const auto& one) {
    return !one.header && one.opt.name == name;
  });
  return dynamic_cast<SST::OptionDefinitionImpl<Value>&>(*found->def).value;
}

}  // namespace

unsigned threads_per_rank() { return sst_option<std::uint32_t>("num-threads"); }

void refuse_unsupported_options() {
  const auto takes_checkpoints = [](const char* signal) {
    return sst_option<std::string>(signal).find("sst.rt.checkpoint") != std::string::npos;
  };
  if (sst_option<bool>("checkpoint-enable") ||
      sst_option<std::uint32_t>("checkpoint-wall-period") != 0 ||
      !sst_option<std::string>("checkpoint-sim-period").empty() ||
      std::ranges::any_of(std::array{"sigusr1", "sigusr2", "sigalrm"}, takes_checkpoints)) {
    throw InputError(
        "SST's checkpoints would not hold the state of Farside's nodes; run sst without the "
        "--checkpoint options and sst.rt.checkpoint");
  }
  // ThreadSyncDirectSkip reports no sync interval, so SST replaces it by one that never waits.
  if (sst_option<bool>("interthread-links") && threads_per_rank() > 1) {
    throw InputError(
        "under --interthread-links SST 16 does not keep its threads in step; run sst without it");
  }
}

}  // namespace farside::sst
