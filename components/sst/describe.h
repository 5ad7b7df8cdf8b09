// Carries the models' declarations over to SST: to `sst-info`, and to its statistics engine.
#pragma once

#include "components/sst/sst.h"

#include <string>
#include <utility>
#include <vector>

#include "components/base/params.h"
#include "components/base/stats.h"
#include "components/node/ledger.h"

namespace farside::sst {

Config::Values values_of(SST::Params& params);
std::vector<SST::ElementInfoParam> document(const Config& config);
std::vector<SST::ElementInfoStatistic> document(const std::vector<Statistic>& statistics);
// SST's name for it, such as nlb.hits.
std::string name_of(const Statistic& statistic);

// Gives an SST class the ELI parameters of these structs, in place of SST_ELI_DOCUMENT_PARAMS.
template <class... Groups>
struct DocumentsParams {
  static const std::vector<SST::ElementInfoParam>& ELI_getParams() {
    static const auto documented = document(defaults());
    return documented;
  }

 private:
  static Config defaults() {
    Config config;
    (Groups{{config}}, ...);
    return config;
  }
};

// An SST component or subcomponent with the statistics of `Model`. Each gets one value at the end
// of the run: its total over the node's units.
template <class Base, class Model>
class WithStatistics : public Base {
 public:
  template <class... Arguments>
  explicit WithStatistics(Arguments&&... arguments) : Base(std::forward<Arguments>(arguments)...) {
    for (const Statistic& declared : Model::statistics()) {
      outlets_.emplace_back(declared,
                            this->template registerStatistic<std::uint64_t>(name_of(declared)));
    }
  }

  static const std::vector<SST::ElementInfoStatistic>& ELI_getStatistics() {
    static const auto documented = document(Model::statistics());
    return documented;
  }

 protected:
  void add_to_statistics(const Ledger::Sheet& totals) {
    for (const auto& [declared, outlet] : outlets_) {
      if (!outlet->isEnabled()) continue;
      std::uint64_t sum = 0;
      for (const auto& [key, value] : totals) {
        const auto& [unit, index, name] = key;
        if (unit == declared.unit && name == declared.name) sum += value;
      }
      outlet->addData(sum);
    }
  }

 private:
  std::vector<std::pair<Statistic, SST::Statistics::Statistic<std::uint64_t>*>> outlets_;
};

}  // namespace farside::sst
